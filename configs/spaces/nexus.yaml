extends: fpga
pin_delays: {CCU2.CIN: 0.08, CCU2.*: 1.4, WIDEFN9.*: 1.1}
