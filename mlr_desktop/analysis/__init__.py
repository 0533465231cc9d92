"""From a request and a workbook to clean data, a model and its notes."""
