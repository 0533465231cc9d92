"""Between the disk and a workbook."""
