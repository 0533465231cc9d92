"""The tabs behind a dialog's first page."""
