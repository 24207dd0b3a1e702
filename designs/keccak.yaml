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
targets: [ecp5]
