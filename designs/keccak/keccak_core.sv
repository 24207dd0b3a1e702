// SHA3-256 (FIPS 202) behind the `hash` interface.
//
// A block collects in a buffer while the one before it is permuted, and is absorbed in the
// cycle of that one's last round. So a block costs 24 / ROUNDS_PER_CYCLE cycles, or the
// 1088 / WIDTH cycles of its input if those are more.
module keccak_core
  import keccak_pkg::*;
#(
    parameter  int WIDTH            = 64,  // whole bytes, and a divisor of 1088
    parameter  int ROUNDS_PER_CYCLE = 1,   // a divisor of 24
    localparam int COUNT_BITS       = $clog2(WIDTH / 8 + 1)
) (
    input  logic                  clk,
    input  logic                  rst,
    input  logic                  in_valid,
    output logic                  in_ready,
    input  logic [     WIDTH-1:0] in_data,
    input  logic                  in_last,
    input  logic [COUNT_BITS-1:0] in_bytes,
    output logic                  out_valid,
    input  logic                  out_ready,
    output logic [     WIDTH-1:0] out_data,
    output logic                  out_last,
    output logic                  busy
);
  localparam int RATE = 1088;
  localparam int DIGEST_BITS = 256;
  localparam int DIGEST_WORDS = (DIGEST_BITS + WIDTH - 1) / WIDTH;
  localparam int STEPS = ROUNDS / ROUNDS_PER_CYCLE;

  if (ROUNDS % ROUNDS_PER_CYCLE != 0) begin : g_check_rounds
    $error("ROUNDS_PER_CYCLE must divide 24");
  end
  if (WIDTH % 8 != 0 || RATE % WIDTH != 0) begin : g_check_width
    $error("WIDTH must be whole bytes, and divide 1088");
  end

  logic [RATE-1:0] block;
  logic block_valid, block_is_final;
  logic absorbing;  // the next step takes in a block, and waits for one
  logic clearing;  // between messages

  keccak_block_buffer #(
      .WIDTH(WIDTH),
      .RATE (RATE)
  ) buffer (
      .block_ready(absorbing),
      .*
  );

  // Datapath

  state_t state;
  state_t after_round[ROUNDS_PER_CYCLE+1];
  round_bits_t [ROUNDS_PER_CYCLE-1:0] round_constants;
  logic advance;

  assign after_round[0] = state;
  for (genvar r = 0; r < ROUNDS_PER_CYCLE; r++) begin : g_round
    keccak_round round (
        .state_in(after_round[r]),
        .round_constant(round_constants[r]),
        .state_out(after_round[r+1])
    );
  end

  // With a zero constant, a round leaves the zero state as it is. So the first block is absorbed
  // like any other, and the state needs no multiplexer.
  always_ff @(posedge clk) begin
    if (clearing) state <= '0;
    else if (advance) state <= after_round[ROUNDS_PER_CYCLE] ^ state_t'(absorbing ? block : '0);
  end

  // Control

  logic [4:0] next_step, step;  // `step` is the one whose constants are being fetched
  logic [(DIGEST_WORDS > 1 ? $clog2(DIGEST_WORDS) : 1)-1:0] digest_word;
  logic permuting, final_absorbed, is_final, ends_message;

  assign advance      = absorbing ? block_valid : permuting;
  assign busy         = advance && permuting;
  assign step         = absorbing ? '0 : next_step;
  assign is_final     = absorbing ? block_is_final : final_absorbed;
  assign ends_message = step == 5'(STEPS);

  always_ff @(posedge clk) begin
    if (advance) begin
      for (int s = 0; s < STEPS; s++) begin
        if (step == 5'(s)) round_constants <= ROUND_CONSTANTS[s*ROUNDS_PER_CYCLE+:ROUNDS_PER_CYCLE];
      end
      next_step <= step + 1'b1;
      absorbing <= step == 5'(STEPS - 1) && !is_final;
      final_absorbed <= is_final;
      permuting <= !ends_message;
      out_valid <= ends_message;
    end
    if (out_valid && out_ready) begin
      digest_word <= digest_word + 1'b1;
      out_valid   <= !out_last;
    end

    clearing <= rst || (out_valid && out_ready && out_last);
    if (clearing) begin
      round_constants <= '0;
      digest_word <= '0;
      absorbing <= 1'b1;
      permuting <= 1'b0;
    end
    if (rst || clearing) out_valid <= 1'b0;
  end

  // Digest

  logic [DIGEST_WORDS-1:0][WIDTH-1:0] digest;
  logic [WIDTH-1:0] digest_part;

  assign digest = $bits(digest)'(DIGEST_BITS'(state));
  assign digest_part = digest[digest_word];
  assign out_last = digest_word == $bits(digest_word)'(DIGEST_WORDS - 1);
  for (genvar i = 0; i < WIDTH; i += 8) begin : g_byte
    assign out_data[WIDTH-8-i+:8] = digest_part[i+:8];
  end
endmodule
