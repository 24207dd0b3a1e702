"""Yosys, then nextpnr."""
