extends: fpga
options:
  pnr.timing_ripup: null  # router2 can rip up for ever
  pnr.criticality_exponent: [null, 5]
pin_delays: {CARRY4.CI: 0.12, CARRY4.*: 0.6, MUXF?.S: 1, MUXF?.*: 0.2}
