// PRESENT-80 encryption (Bogdanov et al., 2007), one round a cycle.
//
// While `load` is high, 16-bit words shift in, highest first: the key's five, then the block's four.
// The 31 rounds start when it falls, and `done` marks the cycle in which `block` is the result.
module present (
    input         clk,
    input         load,
    input  [15:0] word,
    output [63:0] block,
    output        done
);
  localparam [63:0] SBOX = 64'h21748fe3da09b65c;

  reg [63:0] state;
  reg [79:0] key;
  reg [5:0] round;
  wire [63:0] substituted, permuted;
  wire [79:0] rotated = {key[18:0], key[79:19]};

  assign block = state ^ key[79:16];
  genvar i;
  for (i = 0; i < 16; i = i + 1) begin : g_sbox
    assign substituted[4*i+:4] = SBOX[4*block[4*i+:4]+:4];
  end
  for (i = 0; i < 64; i = i + 1) begin : g_permute
    assign permuted[16*(i%4)+i/4] = substituted[i];
  end

  always @(posedge clk) begin
    if (load) begin
      {key, state} <= {key[63:0], state, word};
      round <= 1;
    end else begin
      state <= permuted;
      key <= {SBOX[4*rotated[79:76]+:4], rotated[75:20], rotated[19:15] ^ round[4:0], rotated[14:0]};
      round <= round + 1'b1;
    end
  end

  assign done = round[5];
endmodule
