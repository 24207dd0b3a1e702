name: ecp5
title: Lattice ECP5
flow: fpga
area_unit: LUT
area_note: >-
  Four-input LUT sites: one for a LUT, two for a two-bit carry cell and six for a 16x4 LUT RAM.
  The multiplexers that join LUTs into wider ones are free.
timing_note: >-
  LUTs, carry chains, LUT RAM, block RAM and inferred multipliers are timed.
synthesis_template: fpga/families/ecp5.ys.j2
synthesis_options: [bram, dsp, lutram, carry, wide_luts, enables, adders, mapping, retime]
primitives: ["+/lattice/cells_sim_ecp5.v", "+/lattice/cells_bb_ecp5.v"]
models: ["+/lattice/cells_sim_ecp5.v"]
model_defines: [NO_INCLUDES]  # the file otherwise includes the vendor wrappers twice
router: nextpnr-ecp5
router_arguments: []
placers: [heap, sa, static]
routers: [router1, router2]
cells:
  LUT4: {luts: 1}
  CCU2C: {luts: 2}
  PFUMX: {}
  L6MUX21: {}
  TRELLIS_DPR16X4: {luts: 6}  # four hold the bits, and the write port blocks two more
  TRELLIS_FF: {ffs: 1}
  DP16KD: {brams: 1}
  PDPW16KD: {brams: 1}
  MULT18X18D: {dsps: 1}
  $scopeinfo: {}
untimed_cells: []
packed_resources: {TRELLIS_COMB: luts, TRELLIS_FF: ffs}
devices:
  - name: LFE5U-12F
    aliases: [12k]
    die: 25k
    speed_grade: "6"
    arguments: [--12k, --package, CABGA381, --speed, "6"]
    capacity: {luts: 12096, ffs: 12096, brams: 32, dsps: 28}
  - name: LFE5U-25F
    aliases: [25k]
    die: 25k
    speed_grade: "6"
    arguments: [--25k, --package, CABGA381, --speed, "6"]
    capacity: {luts: 24288, ffs: 24288, brams: 56, dsps: 28}
  - name: LFE5U-45F
    aliases: [45k]
    speed_grade: "6"
    arguments: [--45k, --package, CABGA381, --speed, "6"]
    capacity: {luts: 43848, ffs: 43848, brams: 108, dsps: 72}
  - name: LFE5U-85F
    aliases: [85k]
    speed_grade: "6"
    arguments: [--85k, --package, CABGA381, --speed, "6"]
    capacity: {luts: 83640, ffs: 83640, brams: 208, dsps: 156}
