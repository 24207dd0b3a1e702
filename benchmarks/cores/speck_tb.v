// The test vector of the designers' paper.
module speck_tb;
  reg clk = 0, load = 1;
  reg [191:0] words = 192'h3b726574_7475432d_1b1a1918_13121110_0b0a0908_03020100;
  wire [63:0] block;
  wire done;
  speck core (.clk(clk), .load(load), .word(words[31:0]), .block(block), .done(done));
  always #1 clk = !clk;
  initial begin
    repeat (6) @(negedge clk) words = words >> 32;
    load = 0;
    repeat (27) @(negedge clk);
    if (done && block === 64'h8c6fa548_454e028b) $display("PASS");
    else $display("FAIL: %h", block);
    $finish;
  end
endmodule
