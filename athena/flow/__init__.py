"""Stages, their cache, and the flows that are built from them."""
