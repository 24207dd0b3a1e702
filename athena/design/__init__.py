"""Reads what users write: descriptors, HDL sources and target files."""
