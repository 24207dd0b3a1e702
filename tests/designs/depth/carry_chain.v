// A WIDTH-bit accumulator, whose longest path is its carry chain.
module carry_chain #(
    parameter WIDTH = 8
) (
    input              clk,
    input  [WIDTH-1:0] data,
    output             result
);
  reg [WIDTH-1:0] held, sum;

  always @(posedge clk) begin
    held <= data;
    sum  <= sum + held;
  end

  assign result = sum[WIDTH-1];
endmodule
