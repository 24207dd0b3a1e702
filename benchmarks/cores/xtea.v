// XTEA encryption (Needham and Wheeler, 1997), one Feistel round a cycle.
//
// While `load` is high, words shift in: the key's four, k[0] first, then v0, then v1.
// The 64 rounds start when it falls, and `done` marks the cycle in which `block` is the result.
module xtea (
    input         clk,
    input         load,
    input  [31:0] word,
    output [63:0] block,
    output        done
);
  reg [31:0] v0, v1, sum;
  reg [127:0] key;  // k[0] is at the bottom
  reg [6:0] round;

  wire [ 1:0] index = round[0] ? sum[12:11] : sum[1:0];
  wire [31:0] mixed = (((v1 << 4) ^ (v1 >> 5)) + v1) ^ (sum + key[32*index+:32]);

  always @(posedge clk) begin
    v0 <= v1;
    if (load) begin
      key <= {v0, key[127:32]};
      v1 <= word;
      sum <= 0;
      round <= 0;
    end else begin
      v1 <= v0 + mixed;
      if (!round[0]) sum <= sum + 32'h9e3779b9;
      round <= round + 1'b1;
    end
  end

  assign block = {v0, v1};
  assign done  = round[6];
endmodule
