// Key 000102...0f and the text "ABCDEFGH", a widely used test vector.
module xtea_tb;
  reg clk = 0, load = 1;
  reg [191:0] words = 192'h45464748_41424344_0c0d0e0f_08090a0b_04050607_00010203;
  wire [63:0] block;
  wire done;
  xtea core (.clk(clk), .load(load), .word(words[31:0]), .block(block), .done(done));
  always #1 clk = !clk;
  initial begin
    repeat (6) @(negedge clk) words = words >> 32;
    load = 0;
    repeat (64) @(negedge clk);
    if (done && block === 64'h497df3d0_72612cb5) $display("PASS");
    else $display("FAIL: %h", block);
    $finish;
  end
endmodule
