"""The exact version of every package that goes into a build."""

import re
from collections.abc import Iterable, Mapping

from installer.project import HERE, ROOT


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def parse_pins(text: str) -> dict[str, str]:
    lines = (line.partition("#")[0].strip() for line in text.splitlines())
    return {canonical(name): version for name, _, version in (line.partition("==") for line in lines if line)}


def pins_for(system: str) -> dict[str, str]:
    """The project's pins, with the system's own laid over them."""
    files = ROOT / "constraints.txt", HERE / f"constraints-{system}.txt"
    return parse_pins("\n".join(file.read_text("utf-8") for file in files if file.exists()))


def unpinned(installed: Iterable[str], pins: Mapping[str, str]) -> list[str]:
    return sorted({canonical(name) for name in installed} - {*pins, "mlr-desktop"})
