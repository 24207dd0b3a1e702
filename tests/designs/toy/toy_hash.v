// A tiny core behind the `hash` interface: h = 33 * h xor byte, in 16 bits, starting from 5381.
//
// A block is two words. It costs their two cycles, and PAUSE cycles of `busy` after them.
// FAULT breaks one rule of the interface, to prove that the driver sees it.
module toy_hash #(
    parameter PAUSE = 3,
    parameter FAULT = "none"
) (
    input            clk,
    input            rst,
    input            in_valid,
    output           in_ready,
    input     [15:0] in_data,
    input            in_last,
    input     [ 1:0] in_bytes,
    output reg       out_valid,
    input            out_ready,
    output    [ 7:0] out_data,
    output reg       out_last,
    output           busy
);
  reg [15:0] h;
  reg [3:0] pause;
  reg second_word, ending, mid_message;

  function [15:0] mix(input [15:0] state, input [7:0] value);
    mix = ({state[10:0], 5'b0} + state) ^ {8'b0, value};
  endfunction

  wire [1:0] count = FAULT == "reads_past_end" && in_bytes == 1 ? 2'd2 : in_bytes;
  wire [15:0] after_one = count == 0 ? h : mix(h, in_data[15:8]);
  wire [15:0] after_two = count == 2 ? mix(after_one, in_data[7:0]) : after_one;
  wire takes = in_ready && (in_valid || FAULT == "ignores_valid" && mid_message);
  wire gives = out_valid && (out_ready || FAULT == "ignores_ready");

  assign busy = pause != 0;
  assign in_ready = !busy && !ending;
  assign out_data = out_last ? h[7:0] : h[15:8];

  always @(posedge clk) begin
    if (busy) pause <= pause - 1'b1;
    if (takes) begin
      h <= after_two;
      second_word <= !second_word && !in_last;
      if (second_word || in_last) pause <= PAUSE;
      ending <= in_last;
      mid_message <= !in_last;
    end
    if (ending && !busy && FAULT != "hangs") out_valid <= 1'b1;
    if (gives) out_last <= FAULT != "no_last";
    if (rst || gives && out_last) begin
      if (!rst || FAULT != "no_reset") h <= 16'd5381;
      {pause, second_word, ending, mid_message, out_valid, out_last} <= 0;
    end
  end
endmodule
