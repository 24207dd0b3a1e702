"""Frozen types, formulas and errors. Nothing here reads or writes."""
