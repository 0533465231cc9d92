"""Finds and runs outside programs."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

Argument = str | Path


def require(tools: Mapping[str, str]) -> None:
    """Stop, naming each missing program and where to get it."""
    if missing := [f"  {tool}: {source}" for tool, source in tools.items() if not shutil.which(tool)]:
        raise SystemExit("\n".join(["These tools are missing:", *missing]))


def run(*command: Argument, env: Mapping[str, str] | None = None, cwd: Path | None = None) -> str:
    """What the program printed. Stops with all of its messages if it fails."""
    # Pipes, because Python under Wine cannot start with its streams redirected to files.
    done = subprocess.run(
        command,
        env={**os.environ, **(env or {})},
        cwd=cwd,
        input="",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        shown = " ".join(map(str, command))
        raise SystemExit(f"{done.stdout}{done.stderr}\n{shown}\nfailed with status {done.returncode}.")
    return done.stdout


def step(text: str) -> None:
    print(text, flush=True)


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder
