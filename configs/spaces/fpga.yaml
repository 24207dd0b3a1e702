# What `athena optimize` searches on any FPGA. A family's own file extends this one.
# Options that the family lacks are skipped. docs/strategies.md describes the keys.
options:
  synth.mapping: [default, pack, repack, pack-speed, direct-area, direct, area, speed]
  synth.adders: [carry-save, tree, chain]
  synth.wide_luts: [false, true]
  synth.retime: [false, true]
  pnr.timing_ripup: [false, true]
  pnr.timing_weight: [null, 30]

# Retimed registers start in other states, which an equivalence check cannot allow for.
needs_vectors: [synth.retime]

# In percent, rounded from the table of options in docs/search-measurements.md.
effects:
  any other script:
    when: {synth.mapping: [pack, repack, pack-speed, direct-area, direct, speed]}
    area: -3
    area_spread: 7
    mhz_spread: 1
  packing:
    when: {synth.mapping: [pack, repack, pack-speed]}
    area: -6
    area_spread: 8
    mhz_spread: 2
  mapping for area:
    when: {synth.mapping: [area, direct-area]}
    area: -2
    area_spread: 3
    mhz_spread: 2
  mapping for speed:
    when: {synth.mapping: [speed, pack-speed]}
    mhz: 1
    mhz_spread: 2
  two-operand adders:
    when: {synth.adders: [tree, chain]}
    area: -3
    area_spread: 5
    mhz_spread: 2
  adders as written:
    when: {synth.adders: [chain]}
    mhz: -3
    mhz_spread: 2
  wide LUTs:
    when: {synth.wide_luts: [true]}
    area: -5
    area_spread: 8
    mhz: 3
    mhz_spread: 3
  wide LUTs mapped for delay:
    when: {synth.wide_luts: [true], synth.mapping: [default, direct, speed, pack-speed]}
    area: 15
    area_spread: 15
  wide LUTs packed:  # so that one poor pairing does not condemn packing
    when: {synth.wide_luts: [true], synth.mapping: [pack, repack, pack-speed]}
    area_spread: 15
  retiming:  # small cores gain a little, but sha256 grows by a tenth
    when: {synth.retime: [true]}
    area: 10
    area_spread: 12
    mhz: -3
    mhz_spread: 6
    time: 1.3
  no carry chains:
    when: {synth.carry: [false]}
    area: 20
    area_spread: 15
    mhz: -39
    mhz_spread: 25
  rip-up:
    when: {pnr.timing_ripup: [true]}
    mhz: 1
    mhz_spread: 1
    time: 1.4
  annealing:
    when: {pnr.placer: [sa]}
    mhz: 3
    mhz_spread: 3
    time: 3.5

gmu1:
  goals:
    area: {synth.mapping: pack}
    speed: {synth.mapping: speed}
    balanced: {}
  high_effort: {pnr.timing_weight: 30}
  steps_percent: [8, 4, 2]
  seeds: 5
