extends: fpga
options:
  pnr.timing_ripup: null  # router2 can rip up for ever
  pnr.density: [null, 0.4]
  pnr.criticality_exponent: [null, 5]
