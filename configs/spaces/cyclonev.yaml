# There is no router, so only --goal area applies.
extends: fpga
