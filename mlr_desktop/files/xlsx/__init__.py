"""Reads xlsx and xlsm files, and saves them by adding to the original instead of rebuilding it."""
