"""Replays structural edits over the references that only the file holds."""
