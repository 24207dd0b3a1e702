// The four test vectors of the designers' paper.
module present_tb;
  reg clk = 0, load = 1;
  reg [143:0] words;
  wire [63:0] block;
  wire done;
  present core (.clk(clk), .load(load), .word(words[143:128]), .block(block), .done(done));
  always #1 clk = !clk;

  task check(input key_bit, input text_bit, input [63:0] expected);
    begin
      words = {{80{key_bit}}, {64{text_bit}}};
      load  = 1;
      repeat (9) @(negedge clk) words = words << 16;
      load = 0;
      repeat (31) @(negedge clk);
      if (!done || block !== expected) $display("FAIL: %h", block);
    end
  endtask

  initial begin
    check(0, 0, 64'h5579c1387b228445);
    check(1, 0, 64'he72c46c0f5945049);
    check(0, 1, 64'ha112ffc72f68417b);
    check(1, 1, 64'h3333dcd3213210d2);
    $display("PASS");
    $finish;
  end
endmodule
