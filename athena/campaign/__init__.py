"""Ties reading, checking, implementing and storing together."""
