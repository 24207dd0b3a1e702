name: machxo2
title: Lattice MachXO2 and MachXO3
flow: fpga
area_unit: LUT
area_note: >-
  Four-input LUT sites: one for a LUT, two for a two-bit carry cell and six for a 16x4 LUT RAM.
timing_note: >-
  LUTs, carry chains, LUT RAM and block RAM are timed, but nextpnr calls its support for this
  family experimental. Compare cores with it; do not predict silicon.
synthesis_template: fpga/families/machxo2.ys.j2
pins_template: fpga/families/machxo2.pins.j2
synthesis_options: [bram, lutram, carry, wide_luts, enables, adders, mapping, retime]
primitives: ["+/lattice/cells_sim_xo2.v", "+/lattice/cells_bb_xo2.v"]
models: ["+/lattice/cells_sim_xo2.v"]
model_defines: [NO_INCLUDES]  # the file otherwise includes the vendor wrappers twice
router: nextpnr-machxo2
router_arguments: [--lpf, pins.txt]
placers: [heap, sa]
routers: [router1, router2]
cells:
  LUT4: {luts: 1}
  CCU2D: {luts: 2}
  PFUMX: {}
  L6MUX21: {}
  TRELLIS_DPR16X4: {luts: 6}  # four hold the bits, and the write port blocks two more
  TRELLIS_FF: {ffs: 1}
  DP8KC: {brams: 1}
  $scopeinfo: {}
untimed_cells: []
packed_resources: {TRELLIS_COMB: luts, TRELLIS_FF: ffs}
devices:
  - name: LCMXO2-1200HC
    aliases: ["1200"]
    speed_grade: "6"
    arguments: [--device, LCMXO2-1200HC-6TG144C]
    capacity: {luts: 1280, ffs: 1280, brams: 7, dsps: 0}
    pins: {athena_clk: "128", athena_in: "127", athena_out: "126", athena_aux0: "49", athena_aux1: "20", athena_aux2: "92"}
  - name: LCMXO3LF-4300C
    aliases: ["4300"]
    die: "6900"
    speed_grade: "6"
    arguments: [--device, LCMXO3LF-4300C-6BG400C]
    capacity: {luts: 4320, ffs: 4320, brams: 10, dsps: 0}
    pins: {athena_clk: A10, athena_in: B10, athena_out: C11, athena_aux0: L1, athena_aux1: K20, athena_aux2: Y10}
  - name: LCMXO3LF-6900C
    aliases: ["6900"]
    die: "6900"
    speed_grade: "6"
    arguments: [--device, LCMXO3LF-6900C-6BG400C]
    capacity: {luts: 6864, ffs: 6864, brams: 26, dsps: 0}
    pins: {athena_clk: A10, athena_in: B10, athena_out: C11, athena_aux0: L1, athena_aux1: K20, athena_aux2: Y10}
