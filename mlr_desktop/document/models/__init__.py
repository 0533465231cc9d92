"""Regression settings that are stored in the workbook, to be edited, run again and compared."""
