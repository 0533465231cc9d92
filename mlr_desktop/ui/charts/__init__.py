"""Charts drawn with QPainter, for the screen and for print."""
