"""Changes to cells and to their looks. Each takes a workbook and gives a new one, or raises a Problem."""
