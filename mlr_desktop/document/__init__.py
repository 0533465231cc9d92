"""One open file: open it, add results, undo, save."""
