name: gatemate
title: Cologne Chip GateMate
flow: fpga
area_unit: half-CPE
area_note: >-
  Halves of a programmable element (CPE), each a tree of two-input LUTs with four inputs. A
  five-input tree or a 4:1 multiplexer takes two. Adders are built from LUTs.
timing_note: >-
  A rough figure. nextpnr does not time adder cells, multipliers or RAM, so adders ripple through
  LUTs and are far slower than the device allows; it can also miss a path through a one-input LUT.
synthesis_template: fpga/families/gatemate.ys.j2
synthesis_options: [bram, dsp, wide_luts, adders]
options:
  pnr: {density: 0.5}  # packed as tightly as nextpnr would, SHA-256 is very slow to route
primitives: ["+/gatemate/cells_sim.v", "+/gatemate/cells_bb.v"]
models: ["+/gatemate/cells_sim.v"]
router: nextpnr-himbaechel-gatemate
router_arguments:
  - --vopt=allow-unconstrained
  - --vopt=fpga_mode=speed
  - --vopt=time_mode=worst
  - --vopt=no-cpe-cp  # paths routed along the carry and propagate lines lose their timing
placers: [heap]
has_density: true
has_criticality_exponent: true
routers: [router2, router1]
cells:
  CC_LUT[12]: {luts: 1}
  CC_L2T4: {luts: 1}
  CC_L2T5: {luts: 2}
  CC_MX2: {luts: 1}
  CC_MX4: {luts: 2}
  CC_ADDF: {luts: 1}
  CC_DFF: {ffs: 1}
  CC_DLT: {ffs: 1}
  CC_BRAM_20K: {brams: 1}
  CC_BRAM_40K: {brams: 2}
  CC_MULT: {dsps: 1}
  $scopeinfo: {}
untimed_cells: [CC_ADDF, CC_MULT, "CC_BRAM_*", CC_DLT]
packed_resources: {CPE_LT: luts, CPE_FF: ffs}
devices:
  - name: CCGM1A1
    aliases: [a1]
    speed_grade: speed
    arguments: [--device, CCGM1A1]
    capacity: {luts: 40960, ffs: 40960, brams: 64, dsps: 0}
