# Laid over each family's own space, to keep the benchmark to about two CPU hours.
# With few placement seeds, searches share more of their recorded trials.
seeds: 4
gmu1: {steps_percent: [6, 2], seeds: 4}
# This one was learnt from xtea, which must stay out of all tuning here.
effects: {wide LUTs packed: null}
