name: gowin
title: Gowin GW1N and GW2A
flow: fpga
area_unit: LUT
area_note: >-
  Four-input LUT sites: one for a LUT or a one-bit carry cell. The multiplexers that join LUTs
  into wider ones are free, and the pass-through LUTs that nextpnr adds are not counted.
timing_note: >-
  LUTs and carry chains are timed, once Athena has widened small LUTs and put a LUT before each
  flip-flop that lacks one; that LUT makes adders slightly slow. RAM and DSP blocks are not timed.
synthesis_template: fpga/families/gowin.ys.j2
pins_template: fpga/families/gowin.pins.j2
synthesis_options: [bram, dsp, carry, wide_luts, enables, adders, mapping, retime]
primitives: ["+/gowin/cells_sim.v", "+/gowin/cells_xtra_gw1n.v"]
models: ["+/gowin/cells_sim.v"]
router: nextpnr-himbaechel-gowin
router_arguments: [--vopt, cst=pins.txt]
placers: [heap, sa]
has_density: true
has_criticality_exponent: true
routers: [router1, router2]
cells:
  LUT[1-4]: {luts: 1}
  ALU: {luts: 1}
  MUX2_LUT[5-8]: {}
  RAM16SDP[124]: {luts: 6}  # four hold the bits, and the write port blocks two more
  DFF*: {ffs: 1}
  DL: {ffs: 1}
  DL[NCPE]*: {ffs: 1}
  SP: {brams: 1}
  SPX9: {brams: 1}
  DPB: {brams: 1}
  DPX9B: {brams: 1}
  SDPB: {brams: 1}
  SDPX9B: {brams: 1}
  # DSPs are counted in 18x18 multipliers, rounded up.
  MULT9X9: {dsps: 1}
  MULT18X18: {dsps: 1}
  MULT36X36: {dsps: 4}
  VCC: {}
  GND: {}
  $scopeinfo: {}
untimed_cells: ["LUT[1-3]", "RAM16*", "SP*", "SDP*", "DP*", "MULT*", "DL", "DL[NCPE]*"]
packed_resources: {LUT4: luts, DFF: ffs}
devices:
  - name: GW1N-4
    aliases: [4k]
    speed_grade: C6/I5
    arguments: [--device, GW1N-LV4LQ144C6/I5]
    capacity: {luts: 4608, ffs: 3456, brams: 10, dsps: 16}
    pins: {athena_clk: "11", athena_in: "27", athena_out: "28", athena_aux0: "56", athena_aux1: "58", athena_aux2: "84"}
  - name: GW1N-9C
    aliases: [9k]
    speed_grade: C6/I5
    arguments: [--device, GW1N-LV9LQ144C6/I5, --vopt, family=GW1N-9C]
    capacity: {luts: 8640, ffs: 6480, brams: 26, dsps: 20}
    pins: {athena_clk: "11", athena_in: "27", athena_out: "28", athena_aux0: "56", athena_aux1: "58", athena_aux2: "84"}
  - name: GW2A-18
    aliases: [18k]
    automatic: false
    speed_grade: C8/I7
    arguments: [--device, GW2A-LV18PG256C8/I7, --vopt, family=GW2A-18]
    capacity: {luts: 20736, ffs: 15552, brams: 46, dsps: 48}
    pins: {athena_clk: H11, athena_in: A2, athena_out: A3, athena_aux0: A9, athena_aux1: J1, athena_aux2: T7}
