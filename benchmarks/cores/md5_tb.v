// The digest of "abc", from RFC 1321, as little-endian words.
module md5_tb;
  reg clk = 0, load = 1;
  wire [511:0] message = {64'd24, 416'd0, 32'h80636261};
  wire [3:0] index;
  wire [31:0] a, b, c, d;
  wire done;
  md5 core (
      .clk(clk), .load(load), .word(message[32*index+:32]),
      .index(index), .state({a, b, c, d}), .done(done)
  );
  wire [127:0] digest = {a + 32'h67452301, b + 32'hefcdab89, c + 32'h98badcfe, d + 32'h10325476};
  always #1 clk = !clk;
  initial begin
    @(negedge clk) load = 0;
    repeat (64) @(negedge clk);
    if (done && digest === 128'h98500190_b04fd23c_7d3f96d6_727fe128) $display("PASS");
    else $display("FAIL: %h", digest);
    $finish;
  end
endmodule
