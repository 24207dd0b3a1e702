// Turns the input side of the `hash` interface into a stream of padded words.
//
// The message passes through, then comes the MARKER byte, then zeros for as long as the core
// takes words. The core adds what is its own (a length, a final bit) and raises `restart` with
// the word that ends its last block. No path through this module has a register.
module hash_word_padder #(
    parameter int WIDTH = 32,
    parameter logic [7:0] MARKER = 8'h80,
    localparam int BYTES = WIDTH / 8,
    localparam int COUNT_BITS = $clog2(BYTES + 1)
) (
    input  logic                  clk,
    input  logic                  rst,
    input  logic                  in_valid,
    output logic                  in_ready,
    input  logic [     WIDTH-1:0] in_data,
    input  logic                  in_last,
    input  logic [COUNT_BITS-1:0] in_bytes,
    output logic                  word_valid,
    input  logic                  word_ready,
    output logic [     WIDTH-1:0] word,
    output logic [COUNT_BITS-1:0] word_bytes,  // message bytes in this word
    output logic                  marked,      // the marker is in this word or an earlier one
    input  logic                  restart
);
  logic message_ended;
  logic marker_sent;

  assign in_ready   = word_ready && !message_ended;
  assign word_valid = in_valid || message_ended;
  assign word_bytes = message_ended ? '0 : in_last ? in_bytes : COUNT_BITS'(BYTES);
  assign marked     = word_bytes != COUNT_BITS'(BYTES);

  for (genvar i = 0; i < BYTES; i++) begin : g_byte
    logic is_message, is_marker;
    assign is_message = word_bytes > COUNT_BITS'(i);
    assign is_marker = word_bytes == COUNT_BITS'(i) && !marker_sent;
    assign word[WIDTH-1-8*i-:8] = is_message ? in_data[WIDTH-1-8*i-:8] : is_marker ? MARKER : '0;
  end

  always_ff @(posedge clk) begin
    if (rst || (word_valid && word_ready && restart)) begin
      message_ended <= 1'b0;
      marker_sent   <= 1'b0;
    end else if (word_valid && word_ready) begin
      message_ended <= message_ended || in_last;
      marker_sent   <= marked;
    end
  end
endmodule
