// SHA-256 (FIPS 180-4) behind the `hash` interface, with a 32-bit bus.
//
// A block costs 65 cycles: 64 rounds and one to add the chaining value. Its 16 words enter
// during the first 16 rounds. The digest leaves in eight words.
module sha256_core
  import sha256_pkg::*;
#(
    localparam int WIDTH = 32
) (
    input  logic             clk,
    input  logic             rst,
    input  logic             in_valid,
    output logic             in_ready,
    input  logic [WIDTH-1:0] in_data,
    input  logic             in_last,
    input  logic [2:0]       in_bytes,
    output logic             out_valid,
    input  logic             out_ready,
    output logic [WIDTH-1:0] out_data,
    output logic             out_last,
    output logic             busy
);
  word_t w_plus_k;
  logic sum_valid, sum_ready, sum_ends_block, sum_ends_message;

  sha256_schedule schedule (
      .sum(w_plus_k),
      .*
  );

  state_t v, after_round;  // the working variables
  word_t [7:0] hash, chained;  // hash[7] is the digest's first word
  word_t t1;
  logic [2:0] digest_word;
  logic chaining, message_done, starting, rounds;

  assign t1 = v.h + w_plus_k + ch(v.e, v.f, v.g) + big_sigma1(v.e);
  assign after_round = {
    t1 + big_sigma0(v.a) + maj(v.a, v.b, v.c), v.a, v.b, v.c, v.d + t1, v.e, v.f, v.g
  };
  for (genvar i = 0; i < 8; i++) begin : g_chain
    assign chained[i] = hash[i] + v[32*i+:32];
  end

  assign rounds = sum_valid && sum_ready;
  assign busy   = rounds || chaining;

  always_ff @(posedge clk) begin
    if (starting) v <= INITIAL_HASH;
    else if (chaining) v <= chained;
    else if (rounds) v <= after_round;

    if (starting) hash <= INITIAL_HASH;
    else if (chaining) hash <= chained;
  end

  always_ff @(posedge clk) begin
    chaining <= rounds && sum_ends_block;
    starting <= out_valid && out_ready && out_last;
    if (rounds) begin
      message_done <= sum_ends_message;
      sum_ready <= !sum_ends_block;
    end
    if (chaining) begin
      out_valid <= message_done;
      sum_ready <= !message_done;
    end
    if (starting) sum_ready <= 1'b1;
    if (out_valid && out_ready) begin
      digest_word <= digest_word - 1'b1;
      out_valid   <= !out_last;
    end
    if (rst) begin
      starting <= 1'b1;
      chaining <= 1'b0;
      sum_ready <= 1'b0;
      out_valid <= 1'b0;
      digest_word <= 3'd7;
    end
  end

  assign out_data = hash[digest_word];
  assign out_last = digest_word == '0;
endmodule
