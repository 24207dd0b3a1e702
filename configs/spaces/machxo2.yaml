extends: ecp5
pin_delays: {CCU2D.CIN: 0.1, CCU2D.*: 1.4}
