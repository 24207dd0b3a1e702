// Pads the message as SHA-3 does, and collects it into blocks, a word a cycle.
//
// `block_valid` rises in the cycle after a block's last word. The first word of the next block
// can enter in the very cycle in which this one is taken.
module keccak_block_buffer #(
    parameter  int WIDTH      = 64,
    parameter  int RATE       = 1088,
    localparam int COUNT_BITS = $clog2(WIDTH / 8 + 1)
) (
    input  logic                  clk,
    input  logic                  rst,
    input  logic                  in_valid,
    output logic                  in_ready,
    input  logic [     WIDTH-1:0] in_data,
    input  logic                  in_last,
    input  logic [COUNT_BITS-1:0] in_bytes,
    output logic                  block_valid,
    input  logic                  block_ready,
    output logic [      RATE-1:0] block,
    output logic                  block_is_final
);
  localparam int WORDS = RATE / WIDTH;

  logic [$clog2(WORDS+1)-1:0] words_held;
  logic word_valid, word_ready, marked, closes_block;
  logic [WIDTH-1:0] word, ordered;

  assign closes_block = words_held == $bits(words_held)'(WORDS - 1);
  assign word_ready   = !block_valid || block_ready;

  hash_word_padder #(
      .WIDTH (WIDTH),
      .MARKER(8'h06)   // the SHA-3 suffix 01, and the first bit of pad10*1
  ) padder (
      .word_bytes(),
      .restart(closes_block && marked),
      .*
  );

  // The bus has the first byte on top, and the state has it at the bottom.
  always_comb begin
    for (int i = 0; i < WIDTH; i += 8) ordered[i+:8] = word[WIDTH-8-i+:8];
    ordered[WIDTH-1] |= closes_block && marked;  // the last bit of pad10*1
  end

  always_ff @(posedge clk) begin
    if (block_ready) block_valid <= 1'b0;
    if (word_valid && word_ready) begin
      block <= RATE'({ordered, block} >> WIDTH);
      words_held <= closes_block ? '0 : words_held + 1'b1;
      block_valid <= closes_block;
      block_is_final <= marked;
    end
    if (rst) begin
      words_held  <= '0;
      block_valid <= 1'b0;
    end
  end
endmodule
