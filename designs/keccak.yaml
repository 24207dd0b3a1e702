name: keccak
algorithm: Keccak
description: SHA3-256 on the full Keccak-f[1600], one round a cycle, with an input buffer.
top: keccak_core
sources: [keccak/*.sv, common/hash_word_padder.sv]
clock: clk
reset: rst
parameters: {WIDTH: 64, ROUNDS_PER_CYCLE: 1}
interface: hash
vectors: keccak/sha3_256.rsp
block_bits: 1088
cycles_per_block: 24
properties: {digest_bits: 256, bus_bits: 64, hardware_padding: true, architecture: basic}
variants:
  x2:
    parameters: {WIDTH: 136, ROUNDS_PER_CYCLE: 2}
    cycles_per_block: 12
    properties: {bus_bits: 136, architecture: unrolled}
# Keccak is limited by wires, not by LUTs. It routes once it is spread thinly over a large die,
# which nextpnr can do on Gowin, and cannot on ECP5 or Nexus. It also routes on xc7.
targets: [gowin:GW2A-18]
options:
  pnr: {density: 0.4}
