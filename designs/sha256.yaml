name: sha256
algorithm: SHA-256
description: SHA-256, one round a cycle.
top: sha256_core
sources: [sha256/*.sv, common/hash_word_padder.sv]
clock: clk
reset: rst
interface: hash
vectors: sha256/sha256.rsp
block_bits: 512
cycles_per_block: 65
properties: {digest_bits: 256, bus_bits: 32, hardware_padding: true, architecture: basic}
targets: [ecp5]
