// DEPTH layers of three-input LUTs between registers.
//
// Synthesis merges and rebalances a plain chain even when its nets are kept. Here two layers
// together read six inputs, so they do not fit in one four-input LUT.
module small_lut_chain #(
    parameter DEPTH = 2
) (
    input             clk,
    input      [10:0] data,
    output reg [10:0] result
);
  localparam N = 11;

  function [N-1:0] layer(input [N-1:0] x);
    integer i;
    for (i = 0; i < N; i = i + 1) layer[i] = x[i] ^ (x[(i+1)%N] & ~x[(i+3)%N]);
  endfunction

  reg [N-1:0] held, mixed;
  integer d;

  always @* begin
    mixed = held;
    for (d = 0; d < DEPTH; d = d + 1) mixed = layer(mixed);
  end

  always @(posedge clk) begin
    held   <= data;
    result <= mixed;
  end
endmodule
