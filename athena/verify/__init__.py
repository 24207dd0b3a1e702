"""Checks cores against known answers, and counts their cycles."""
