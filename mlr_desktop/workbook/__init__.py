"""Immutable columnar sheets, with their ranges, styles and formulas."""
