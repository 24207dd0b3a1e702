// Functions and constants of SHA-256, derived as FIPS 180-4 defines them.
package sha256_pkg;
  localparam int ROUNDS = 64;

  typedef logic [31:0] word_t;
  typedef struct packed {word_t a, b, c, d, e, f, g, h;} state_t;

  function automatic word_t rotr(word_t x, int n);
    return (x >> n) | (x << (32 - n));
  endfunction

  function automatic word_t ch(word_t x, word_t y, word_t z);
    return (x & y) ^ (~x & z);
  endfunction

  function automatic word_t maj(word_t x, word_t y, word_t z);
    return (x & y) ^ (x & z) ^ (y & z);
  endfunction

  function automatic word_t big_sigma0(word_t x);
    return rotr(x, 2) ^ rotr(x, 13) ^ rotr(x, 22);
  endfunction

  function automatic word_t big_sigma1(word_t x);
    return rotr(x, 6) ^ rotr(x, 11) ^ rotr(x, 25);
  endfunction

  function automatic word_t small_sigma0(word_t x);
    return rotr(x, 7) ^ rotr(x, 18) ^ (x >> 3);
  endfunction

  function automatic word_t small_sigma1(word_t x);
    return rotr(x, 17) ^ rotr(x, 19) ^ (x >> 10);
  endfunction

  function automatic int next_prime(int after);
    int candidate = after;
    bit composite = 1'b1;
    while (composite) begin
      candidate++;
      composite = 1'b0;
      for (int d = 2; d * d <= candidate; d++) if (candidate % d == 0) composite = 1'b1;
    end
    return candidate;
  endfunction

  // The first 32 fractional bits of a square or cube root, found a bit at a time.
  function automatic word_t root_fraction(int number, bit cube);
    logic [127:0] scaled = 128'(number) << (cube ? 96 : 64);
    logic [127:0] root = '0, trial;
    for (int i = 35; i >= 0; i--) begin
      trial = root | (128'd1 << i);
      if ((cube ? trial * trial * trial : trial * trial) <= scaled) root = trial;
    end
    return root[31:0];
  endfunction

  // A word for each of the first 64 primes, with the first prime's at the bottom.
  function automatic logic [32*ROUNDS-1:0] prime_roots(bit cube);
    logic [32*ROUNDS-1:0] words = '0;
    int prime = 1;
    for (int i = 0; i < ROUNDS; i++) begin
      prime = next_prime(prime);
      words[32*i+:32] = root_fraction(prime, cube);
    end
    return words;
  endfunction

  localparam word_t [ROUNDS-1:0] K = prime_roots(1'b1);
  localparam word_t [ROUNDS-1:0] SQUARE_ROOTS = prime_roots(1'b0);
  localparam state_t INITIAL_HASH = {
    SQUARE_ROOTS[0], SQUARE_ROOTS[1], SQUARE_ROOTS[2], SQUARE_ROOTS[3],
    SQUARE_ROOTS[4], SQUARE_ROOTS[5], SQUARE_ROOTS[6], SQUARE_ROOTS[7]
  };
endpackage
