name: speck
algorithm: Speck64/128
top: speck
sources: [speck.v]
testbench: {sources: [speck_tb.v], pass: PASS, fail: FAIL}
block_bits: 64
cycles_per_block: 33
