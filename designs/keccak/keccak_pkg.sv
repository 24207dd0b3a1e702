// Types and constants of Keccak-f[1600], derived as FIPS 202 section 3.2 defines them.
package keccak_pkg;
  localparam int ROUNDS = 24;

  typedef logic [63:0] lane_t;
  typedef lane_t [24:0] state_t;  // lane (x, y) has index x + 5y

  // A round constant can be nonzero only at bits 2^j - 1, so seven bits hold it.
  typedef logic [6:0] round_bits_t;

  function automatic lane_t rotate_left(lane_t lane, int by);
    return (lane << by) | (lane >> (64 - by));
  endfunction

  function automatic int rho_offset(int lane_x, int lane_y);
    int x = 1, y = 0, next_y, offset = 0;
    for (int t = 0; t < 24; t++) begin
      if (x == lane_x && y == lane_y) offset = ((t + 1) * (t + 2) / 2) % 64;
      next_y = (2 * x + 3 * y) % 5;
      x = y;
      y = next_y;
    end
    return offset;
  endfunction

  // The output of the LFSR x^8 + x^6 + x^5 + x^4 + 1, seven bits a round.
  function automatic logic [7*ROUNDS-1:0] derive_round_constants();
    logic [7:0] lfsr = 8'h01;
    logic [7*ROUNDS-1:0] bits = '0;
    for (int t = 0; t < 7 * ROUNDS; t++) begin
      bits[t] = lfsr[0];
      lfsr = {lfsr[6:0], 1'b0} ^ (lfsr[7] ? 8'h71 : 8'h00);
    end
    return bits;
  endfunction

  localparam round_bits_t [ROUNDS-1:0] ROUND_CONSTANTS = derive_round_constants();
endpackage
