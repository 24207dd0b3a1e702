name: nexus
title: Lattice Nexus (CrossLink-NX)
flow: fpga
area_unit: LUT
area_note: >-
  Four-input LUT sites: one for a LUT or an inverter, and two for a five-input function or a
  two-bit carry cell.
timing_note: >-
  LUTs, carry chains, block RAM and plain multipliers are timed. DSP adders and the write enable
  of LUT RAM are not, so LUT RAM is never inferred.
synthesis_template: fpga/families/nexus.ys.j2
pins_template: fpga/families/nexus.pins.j2
synthesis_options: [bram, dsp, carry, wide_luts, enables, adders, mapping, retime]
primitives: ["+/lattice/cells_sim_nexus.v", "+/lattice/cells_bb_nexus.v"]
models: ["+/lattice/cells_sim_nexus.v"]
router: nextpnr-nexus
router_arguments: [--pdc, pins.txt]
placers: [heap]  # sa never finishes its initial placement
routers: [router1]  # router2, the default, fails to reach the clock buffer
cells:
  LUT4: {luts: 1}
  INV: {luts: 1}
  WIDEFN9: {luts: 2}
  CCU2: {luts: 2}
  DPR16X4: {luts: 6}  # four hold the bits, and the write port blocks two more
  FD1P3[BDIJ]X: {ffs: 1}
  DP16K: {brams: 1}
  PDP16K: {brams: 1}
  PDPSC16K: {brams: 1}
  DPSC512K: {brams: 32}  # a large RAM, counted as the block RAMs that hold as much
  # DSPs are counted in 18x18 multipliers, rounded up.
  MULT9X9: {dsps: 1}
  MULT18X18: {dsps: 1}
  MULTPREADD18X18: {dsps: 1}
  MULTADDSUB18X18: {dsps: 1}
  MULT18X36: {dsps: 2}
  MULTADDSUB9X9WIDE: {dsps: 2}
  MULT36X36: {dsps: 4}
  VHI: {}
  VLO: {}
  $scopeinfo: {}
untimed_cells: [DPR16X4, "MULTADDSUB*", "MULTPREADD*"]
packed_resources: {OXIDE_COMB: luts, OXIDE_FF: ffs}
devices:
  - name: LIFCL-17
    aliases: [17k]
    speed_grade: "8"
    arguments: [--device, LIFCL-17-8BG256C]
    capacity: {luts: 13824, ffs: 13824, brams: 24, dsps: 24}
    pins: {athena_clk: G15, athena_in: G11, athena_out: F15, athena_aux0: F16, athena_aux1: G13, athena_aux2: G9}
  - name: LIFCL-40
    aliases: [40k]
    speed_grade: "8"
    arguments: [--device, LIFCL-40-8BG256C]
    capacity: {luts: 32256, ffs: 32256, brams: 84, dsps: 56}
    pins: {athena_clk: G15, athena_in: G11, athena_out: F15, athena_aux0: F16, athena_aux1: G13, athena_aux2: G9}
