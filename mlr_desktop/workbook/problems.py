"""What every layer raises when the user, not the program, has something to put right."""

from mlr_desktop.workbook.ranges import Reference


class Problem(Exception):
    """A message in the user's words: what happened, where, and what to do."""

    def __init__(self, message: str, place: Reference | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.place = place
