name: present
algorithm: PRESENT-80
top: present
sources: [present.v]
testbench: {sources: [present_tb.v], pass: PASS, fail: FAIL}
block_bits: 64
cycles_per_block: 40
