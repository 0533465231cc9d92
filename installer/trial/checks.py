"""Stating what must be so, and waiting for it."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from installer.tools import step

T = TypeVar("T")
PATIENCE_SECONDS = 120


def check(holds: object, claim: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {claim}")
    step(f"ok: {claim}")


def wait_for(look: Callable[[], T], what: str) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        if time.monotonic() > deadline:
            raise SystemExit(f"FAILED: gave up waiting for {what}")
        time.sleep(0.3)
    return found


def built(dist: Path, pattern: str) -> Path:
    if not (found := next(dist.glob(pattern), None)):
        raise SystemExit(f"{dist} has no {pattern}. Run installer/build.py first.")
    return found
