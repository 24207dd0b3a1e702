"""Writes a descriptor from what a user already has: HDL, or another tool's design file."""
