name: xc7
title: AMD Artix-7
flow: fpga
area_unit: LUT
area_note: >-
  Six-input LUT sites: one for a LUT of any width, a LUT6_2, an inverter or a shift register, and
  for LUT RAM the LUTs that hold it. Carry cells and wide multiplexers are free, but each input that
  has no LUT of its own takes one as a wire. Small LUTs are never paired, as Vivado pairs them.
timing_note: >-
  LUTs, carry chains, wide multiplexers and rising-edge flip-flops are timed. nextpnr has one set
  of delays for all speed grades, with round figures for LUTs and flip-flops, so do not compare
  with Vivado. LUT RAM, shift registers, block RAM, DSPs, latches and falling edges are not timed.
synthesis_template: fpga/families/xc7.ys.j2
pins_template: fpga/families/xc7.pins.j2
synthesis_options: [bram, dsp, lutram, carry, wide_luts, adders, mapping, retime]
options:
  synth: {lutram: false}  # LUT RAM and shift registers would cost the core its frequency
primitives: ["+/xilinx/cells_sim.v", "+/xilinx/cells_xtra.v"]
wrappers_template: fpga/families/xc7.wrappers.v.j2
models: ["+/xilinx/cells_sim.v"]
unmodelled_cells: [RAMB18E1, RAMB36E1]
router: nextpnr-himbaechel-xilinx
router_is_optional: true
router_arguments: [--vopt, xdc=pins.txt]
placers: [heap, sa, static]
has_criticality_exponent: true
routers: [router2, router1]
cells:
  LUT[1-6]: {luts: 1}
  LUT6_2: {luts: 1}
  INV: {luts: 1}
  CARRY4: {}
  MUXCY: {}
  XORCY: {}
  MUXF[78]: {}
  SRL16: {luts: 1}
  SRL16E: {luts: 1}
  SRLC16: {luts: 1}
  SRLC16E: {luts: 1}
  SRLC32E: {luts: 1}
  CFGLUT5: {luts: 1}
  RAM16X1S: {luts: 1}
  RAM32X1S: {luts: 1}
  RAM64X1S: {luts: 1}
  RAM128X1S: {luts: 2}
  RAM256X1S: {luts: 4}
  RAM16X1D: {luts: 2}
  RAM32X1D: {luts: 2}
  RAM64X1D: {luts: 2}
  RAM128X1D: {luts: 4}
  RAM32M: {luts: 4}
  RAM64M: {luts: 4}
  FD[RSCP]E: {ffs: 1}
  FD[RSCP]E_1: {ffs: 1}
  LD[CP]E: {ffs: 1}
  # Block RAM is counted in tiles of 36 Kbit, as Vivado counts it.
  RAMB18E1: {brams: 0.5}
  RAMB36E1: {brams: 1}
  DSP48E1: {dsps: 1}
  BUFGCE: {}
  BUFGCTRL: {}
  BUFHCE: {}
  $scopeinfo: {}
fed_pins:
  - {cell: CARRY4, pins: [S], drivers: &luts ["LUT?.O", LUT6_2.O6, INV.O, "SRL*.Q", "RAM*X1?.*", "RAM??M.*"]}
  - {cell: MUXCY, pins: [S], drivers: *luts, shared_if_same: CI}
  - {cell: XORCY, pins: [LI], drivers: *luts, shared_if_same: CI}
  - {cell: MUXF7, pins: [I0, I1], drivers: *luts}
  - {cell: MUXF8, pins: [I0, I1], drivers: [MUXF7.O]}
untimed_cells: ["RAM*", "SRL*", CFGLUT5, DSP48E1, "LD?E", "FD?E_1", "BUF*"]
unplaceable_cells: ["RAM*X1[SD]", "SRL*", CFGLUT5, "LD?E"]
packed_resources: {SLICE_FFX: ffs}  # nextpnr's LUT count is of half sites, so it is no guide
devices:
  - name: XC7A35T
    aliases: [35t]
    die: 50t
    speed_grade: "1"
    arguments: [--device, xc7a35tcsg324-1]
    capacity: {luts: 20800, ffs: 41600, brams: 50, dsps: 90}
    pins: &csg324 {athena_clk: E3, athena_in: A8, athena_out: H5, athena_aux0: F4, athena_aux1: P17, athena_aux2: T5}
  - name: XC7A50T
    aliases: [50t]
    die: 50t
    speed_grade: "1"
    arguments: [--device, xc7a50tcsg324-1]
    capacity: {luts: 32600, ffs: 65200, brams: 75, dsps: 120}
    pins: *csg324
  - name: XC7A100T
    aliases: [100t]
    speed_grade: "1"
    arguments: [--device, xc7a100tcsg324-1]
    capacity: {luts: 63400, ffs: 126800, brams: 135, dsps: 240}
    pins: *csg324
  - name: XC7A200T
    aliases: [200t]
    speed_grade: "1"
    arguments: [--device, xc7a200tsbg484-1]
    capacity: {luts: 134600, ffs: 269200, brams: 365, dsps: 740}
    pins: {athena_clk: R4, athena_in: E22, athena_out: T14, athena_aux0: V4, athena_aux1: W19, athena_aux2: Y18}
