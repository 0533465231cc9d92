"""Results laid out as cells and charts."""
