name: md5
algorithm: MD5
top: md5
sources: [md5.v]
testbench: {sources: [md5_tb.v], pass: PASS, fail: FAIL}
block_bits: 512
cycles_per_block: 65
