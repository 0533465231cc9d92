"""The analysis dialogs, and the parts that they share."""
