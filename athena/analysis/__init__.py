"""What the stored results say, taken together."""
