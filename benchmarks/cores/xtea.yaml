name: xtea
algorithm: XTEA
top: xtea
sources: [xtea.v]
testbench: {sources: [xtea_tb.v], pass: PASS, fail: FAIL}
block_bits: 64
cycles_per_block: 70
