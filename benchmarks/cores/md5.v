// MD5's compression function (RFC 1321) on the initial value, one step a cycle.
//
// The 64 steps start when `load` falls. In each, `word` must be the message's word `index`.
// `done` marks the cycle in which `state` is {a, b, c, d}, to which the caller adds the initial value.
module md5 (
    input          clk,
    input          load,
    input  [ 31:0] word,
    output [  3:0] index,
    output [127:0] state,
    output         done
);
  localparam [79:0] SHIFTS = {
    5'd21, 5'd15, 5'd10, 5'd6, 5'd23, 5'd16, 5'd11, 5'd4,
    5'd20, 5'd14, 5'd9, 5'd5, 5'd22, 5'd17, 5'd12, 5'd7
  };

  reg [31:0] sines[0:63];
  initial begin
    {sines[0], sines[1], sines[2], sines[3]} = 128'hd76aa478_e8c7b756_242070db_c1bdceee;
    {sines[4], sines[5], sines[6], sines[7]} = 128'hf57c0faf_4787c62a_a8304613_fd469501;
    {sines[8], sines[9], sines[10], sines[11]} = 128'h698098d8_8b44f7af_ffff5bb1_895cd7be;
    {sines[12], sines[13], sines[14], sines[15]} = 128'h6b901122_fd987193_a679438e_49b40821;
    {sines[16], sines[17], sines[18], sines[19]} = 128'hf61e2562_c040b340_265e5a51_e9b6c7aa;
    {sines[20], sines[21], sines[22], sines[23]} = 128'hd62f105d_02441453_d8a1e681_e7d3fbc8;
    {sines[24], sines[25], sines[26], sines[27]} = 128'h21e1cde6_c33707d6_f4d50d87_455a14ed;
    {sines[28], sines[29], sines[30], sines[31]} = 128'ha9e3e905_fcefa3f8_676f02d9_8d2a4c8a;
    {sines[32], sines[33], sines[34], sines[35]} = 128'hfffa3942_8771f681_6d9d6122_fde5380c;
    {sines[36], sines[37], sines[38], sines[39]} = 128'ha4beea44_4bdecfa9_f6bb4b60_bebfbc70;
    {sines[40], sines[41], sines[42], sines[43]} = 128'h289b7ec6_eaa127fa_d4ef3085_04881d05;
    {sines[44], sines[45], sines[46], sines[47]} = 128'hd9d4d039_e6db99e5_1fa27cf8_c4ac5665;
    {sines[48], sines[49], sines[50], sines[51]} = 128'hf4292244_432aff97_ab9423a7_fc93a039;
    {sines[52], sines[53], sines[54], sines[55]} = 128'h655b59c3_8f0ccc92_ffeff47d_85845dd1;
    {sines[56], sines[57], sines[58], sines[59]} = 128'h6fa87e4f_fe2ce6e0_a3014314_4e0811a1;
    {sines[60], sines[61], sines[62], sines[63]} = 128'hf7537e82_bd3af235_2ad7d2bb_eb86d391;
  end

  reg [31:0] a, b, c, d, f;
  reg [6:0] step;
  reg [3:0] wanted;
  always @* begin
    case (step[5:4])
      2'd0: {f, wanted} = {b & c | ~b & d, step[3:0]};
      2'd1: {f, wanted} = {d & b | ~d & c, 4'd5 * step[3:0] + 4'd1};
      2'd2: {f, wanted} = {b ^ c ^ d, 4'd3 * step[3:0] + 4'd5};
      2'd3: {f, wanted} = {c ^ (b | ~d), 4'd7 * step[3:0]};
    endcase
  end

  wire [31:0] sum = a + f + sines[step[5:0]] + word;
  wire [63:0] rotated = {sum, sum} << SHIFTS[5*{step[5:4], step[1:0]}+:5];

  always @(posedge clk) begin
    if (load) begin
      {a, b, c, d} <= 128'h67452301_efcdab89_98badcfe_10325476;
      step <= 0;
    end else begin
      {a, b, c, d} <= {d, b + rotated[63:32], b, c};
      step <= step + 1'b1;
    end
  end

  assign index = wanted;
  assign state = {a, b, c, d};
  assign done  = step[6];
endmodule
