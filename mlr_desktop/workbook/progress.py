"""How long work reports its progress and learns that it was cancelled."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Takes the share done, from 0 to 1. It raises Cancelled to stop the work."""


class Cancelled(Exception):
    pass


def unwatched(share: float) -> None:
    """The progress of work that nobody watches."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one step, which fills the stretch from `start` to `end` of the whole."""
    return lambda share: progress(start + (end - start) * min(share, 1.0))
