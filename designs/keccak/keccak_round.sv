// One round of Keccak-f[1600]: theta, rho, pi, chi and iota. Combinational.
module keccak_round
  import keccak_pkg::*;
(
    input  state_t      state_in,
    input  round_bits_t round_constant,
    output state_t      state_out
);
  lane_t [4:0] parity;
  state_t      permuted;
  lane_t       iota;

  always_comb begin
    iota = '0;
    for (int j = 0; j < 7; j++) iota[2**j-1] = round_constant[j];
  end

  for (genvar x = 0; x < 5; x++) begin : g_column
    lane_t theta;
    assign parity[x] = state_in[x] ^ state_in[x+5] ^ state_in[x+10] ^ state_in[x+15] ^ state_in[x+20];
    assign theta = parity[(x+4)%5] ^ rotate_left(parity[(x+1)%5], 1);

    for (genvar y = 0; y < 5; y++) begin : g_lane
      localparam int RHO = rho_offset(x, y);
      lane_t chi;
      assign permuted[y+5*((2*x+3*y)%5)] = rotate_left(state_in[x+5*y] ^ theta, RHO);
      assign chi = permuted[x+5*y] ^ (~permuted[(x+1)%5+5*y] & permuted[(x+2)%5+5*y]);
      assign state_out[x+5*y] = x == 0 && y == 0 ? chi ^ iota : chi;
    end
  end
endmodule
