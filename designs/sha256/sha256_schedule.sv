// Pads the message and expands each block, giving W[t] + K[t] for the 64 rounds in order.
//
// The first 16 words of a block come straight from the input, one a cycle, so no block buffer
// is needed. A word taken in one cycle is offered two cycles later. While `sum_valid` is high
// and `sum_ready` low, the whole module stands still.
module sha256_schedule
  import sha256_pkg::*;
(
    input  logic       clk,
    input  logic       rst,
    input  logic       in_valid,
    output logic       in_ready,
    input  word_t      in_data,
    input  logic       in_last,
    input  logic [2:0] in_bytes,
    output logic       sum_valid,
    input  logic       sum_ready,
    output word_t      sum,
    output logic       sum_ends_block,
    output logic       sum_ends_message
);
  word_t [15:0] w;  // w[0] is the newest word
  word_t        k;
  logic  [ 5:0] t;
  logic  [60:0] message_bytes;
  logic length_fits;  // the marker came early enough for this block to be the last
  logic word_valid, word_ready, marked, takes_input, moves, steps;
  logic newest_valid, newest_ends_block, newest_ends_message;
  logic [2:0] word_bytes;
  word_t word, length_word, expanded;

  assign moves       = !sum_valid || sum_ready;
  assign takes_input = t < 6'd16;
  assign word_ready  = moves && takes_input;
  assign steps       = moves && (word_valid || !takes_input);

  hash_word_padder #(
      .WIDTH (32),
      .MARKER(8'h80)
  ) padder (
      .restart(length_fits && t[0]),
      .*
  );

  assign length_word = !length_fits ? '0 : t[0] ? {message_bytes[28:0], 3'b0} : message_bytes[60:29];
  assign expanded = small_sigma1(w[1]) + w[6] + small_sigma0(w[14]) + w[15];

  // A memory, so that synthesis maps the constants as one table.
  word_t k_table[ROUNDS];
  initial for (int i = 0; i < ROUNDS; i++) k_table[i] = K[i];

  always_ff @(posedge clk) begin
    if (word_valid && word_ready) begin
      message_bytes[60:2] <= message_bytes[60:2] + 59'(word_bytes[2]);
      message_bytes[1:0]  <= message_bytes[1:0] | word_bytes[1:0];
    end
    if (steps) begin
      w <= {w[14:0], takes_input ? word | length_word : expanded};
      k <= k_table[t];
      t <= t + 1'b1;
      if (t == 6'd13) length_fits <= marked;
      if (t == 6'd63) length_fits <= 1'b0;
      newest_ends_block   <= t == 6'd63;
      newest_ends_message <= t == 6'd63 && length_fits;
    end
    if (moves) begin
      newest_valid <= steps;
      sum_valid <= newest_valid;
      sum <= w[0] + k;
      sum_ends_block <= newest_ends_block;
      sum_ends_message <= newest_ends_message;
    end
    if (rst || (length_fits && !takes_input)) message_bytes <= '0;
    if (rst) begin
      t <= '0;
      length_fits <= 1'b0;
      newest_valid <= 1'b0;
      sum_valid <= 1'b0;
    end
  end
endmodule
