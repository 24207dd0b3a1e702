extends: fpga
options:
  pnr.placer: [heap, sa]
effects:
  rip-up: {mhz: 2}
  annealing: {mhz: 0, mhz_spread: 2}
pin_delays: {CCU2C.CIN: 0.07, CCU2C.*: 1.4, PFUMX.C0: 1, PFUMX.*: 0.15, L6MUX21.SD: 1, L6MUX21.*: 0.2}
