"""Reads the reports of Vivado and Quartus. docs/vendor-reports.md gives the rules."""
