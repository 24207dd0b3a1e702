extends: fpga
options:
  pnr.placer: [heap, sa]
  pnr.density: [null, 0.6]
effects:
  rip-up: {mhz: 0, mhz_spread: 0.3}
  annealing: {mhz: 5}
pin_delays: {SB_CARRY.CI: 0.12, SB_CARRY.*: 0.9}
