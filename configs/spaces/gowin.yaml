extends: fpga
options:
  pnr.density: [null, 0.6, 0.4]  # a congested core routes only when it is spread out
pin_delays: {ALU.CIN: 0.04, MUX2_LUT?.S0: 1, MUX2_LUT?.*: 0.15}
