"""The spreadsheet grid."""
