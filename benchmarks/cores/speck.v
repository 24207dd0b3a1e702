// Speck64/128 encryption (Beaulieu et al., 2013), one round a cycle.
//
// While `load` is high, words shift in: the key's four, lowest first, then y, then x.
// The 27 rounds start when it falls, and `done` marks the cycle in which x and y are the result.
module speck (
    input         clk,
    input         load,
    input  [31:0] word,
    output [63:0] block,
    output        done
);
  reg [31:0] x, y, k, l0, l1, l2;
  reg [4:0] round;

  wire [31:0] next_x = ({x[7:0], x[31:8]} + y) ^ k;
  wire [31:0] next_l = ({l0[7:0], l0[31:8]} + k) ^ {27'b0, round};

  always @(posedge clk) begin
    {l0, l1} <= {l1, l2};
    if (load) begin
      {k, l2, y, x} <= {l0, y, x, word};
      round <= 0;
    end else begin
      x <= next_x;
      y <= {y[28:0], y[31:29]} ^ next_x;
      k <= {k[28:0], k[31:29]} ^ next_l;
      l2 <= next_l;
      round <= round + 1'b1;
    end
  end

  assign block = {x, y};
  assign done  = round == 5'd27;
endmodule
