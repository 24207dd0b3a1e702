"""VHDL, through GHDL."""
