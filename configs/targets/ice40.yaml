name: ice40
title: Lattice iCE40
flow: fpga
area_unit: LUT
area_note: >-
  Four-input LUTs, plus each carry cell that cannot share a logic cell with one.
  A flip-flop with no LUT in front also takes a logic cell, but counts only as a flip-flop.
timing_note: >-
  LUTs, carry chains and block RAM are timed. DSP blocks are not.
synthesis_template: fpga/families/ice40.ys.j2
synthesis_options: [bram, dsp, carry, enables, adders, mapping, retime]
primitives: ["+/ice40/cells_sim.v"]
models: ["+/ice40/cells_sim.v"]
router: nextpnr-ice40
router_arguments: []
placers: [heap, sa, static]
has_density: true
has_criticality_exponent: true
routers: [router1, router2]
cells:
  SB_LUT4: {luts: 1}
  SB_CARRY: {luts: 1}
  SB_DFF*: {ffs: 1}
  SB_RAM40_4K*: {brams: 1}
  SB_MAC16: {dsps: 1}
  $scopeinfo: {}
shared_sites:
  - {cell: SB_CARRY, host: SB_LUT4, pins: {I0: I1, I1: I2}}
untimed_cells: [SB_MAC16]
packed_resources: {ICESTORM_LC: luts}
devices:
  - name: iCE40HX1K
    aliases: [hx1k]
    speed_grade: HX
    arguments: [--hx1k, --package, tq144]
    capacity: {luts: 1280, ffs: 1280, brams: 16, dsps: 0}
  - name: iCE40HX4K
    aliases: [hx4k]
    die: hx8k
    speed_grade: HX
    arguments: [--hx4k, --package, tq144]
    capacity: {luts: 3520, ffs: 3520, brams: 20, dsps: 0}
  - name: iCE40UP5K
    aliases: [up5k]
    automatic: false
    speed_grade: UP
    arguments: [--up5k, --package, sg48]
    capacity: {luts: 5280, ffs: 5280, brams: 30, dsps: 8}
  - name: iCE40HX8K
    aliases: [hx8k]
    die: hx8k
    speed_grade: HX
    arguments: [--hx8k, --package, ct256]
    capacity: {luts: 7680, ffs: 7680, brams: 32, dsps: 0}
