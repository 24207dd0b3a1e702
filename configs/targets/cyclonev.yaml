name: cyclonev
title: Altera Cyclone V E
flow: fpga
area_unit: ALUT
area_note: >-
  Adaptive LUTs: one for a function of up to six inputs, an inverter, a bit of an adder or 32 bits
  of MLAB. An ALM holds one or two, as only a fitter can tell, so these are not Quartus's ALMs.
timing_note: >-
  Nothing is placed or timed, so a result has area only.
synthesis_template: fpga/families/cyclonev.ys.j2
synthesis_options: [bram, dsp, lutram, adders, mapping]
primitives: &cells
  - "+/intel_alm/common/alm_sim.v"
  - "+/intel_alm/common/dff_sim.v"
  - "+/intel_alm/common/dsp_sim.v"
  - "+/intel_alm/common/mem_sim.v"
  - "+/intel_alm/common/misc_sim.v"
wrappers_template: fpga/families/cyclonev.wrappers.v.j2
models: *cells
cells:
  MISTRAL_ALUT[2-6]: {luts: 1}
  MISTRAL_ALUT_ARITH: {luts: 1}
  MISTRAL_NOT: {luts: 1}
  MISTRAL_MLAB: {luts: 1}  # ten ALMs hold twenty of these
  MISTRAL_CLKBUF: {}  # stands for an lcell
  MISTRAL_FF: {ffs: 1}
  MISTRAL_M10K: {brams: 1}
  # DSPs are counted in blocks, with each multiplier rounded up to a half.
  MISTRAL_MUL9X9: {dsps: 0.5}
  MISTRAL_MUL18X18: {dsps: 0.5}
  MISTRAL_MUL27X27: {dsps: 1}
  $scopeinfo: {}
fed_pins:
  - {cell: MISTRAL_CLKBUF, pins: [A], drivers: ["MISTRAL_ALUT*", MISTRAL_NOT.Q]}
# An ALM has two ALUTs and four flip-flops.
devices:
  - name: 5CEA2
    aliases: [a2]
    speed_grade: "7"
    capacity: {luts: 18860, ffs: 37720, brams: 176, dsps: 25}
  - name: 5CEA4
    aliases: [a4]
    speed_grade: "7"
    capacity: {luts: 36960, ffs: 73920, brams: 308, dsps: 66}
  - name: 5CEA5
    aliases: [a5]
    speed_grade: "7"
    capacity: {luts: 58160, ffs: 116320, brams: 446, dsps: 150}
  - name: 5CEA7
    aliases: [a7]
    speed_grade: "7"
    capacity: {luts: 112960, ffs: 225920, brams: 686, dsps: 156}
  - name: 5CEA9
    aliases: [a9]
    speed_grade: "7"
    capacity: {luts: 227120, ffs: 454240, brams: 1220, dsps: 342}
