extends: fpga
options:
  pnr.placer: [heap, sa]
  pnr.density: [null, 0.6]
  pnr.timing_ripup: null  # it gains nothing here, and can take twenty times as long
effects:
  annealing: {mhz: 5}
pin_delays: {SB_CARRY.CI: 0.12, SB_CARRY.*: 0.9}
