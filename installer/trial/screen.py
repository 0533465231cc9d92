"""A virtual screen, with a keyboard and a camera."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from installer.tools import require, run
from installer.trial.checks import wait_for

_SETTLE_SECONDS = 1.5


class Screen:
    def __init__(self, display: str, evidence: Path) -> None:
        self.display, self.evidence = display, evidence
        self._env = {"DISPLAY": display, "LC_ALL": "C.UTF-8"}

    def ask(self, *question: str) -> str:
        """xdotool's answer, or nothing when there is no such window."""
        env = {**os.environ, **self._env}
        return subprocess.run(["xdotool", *question], env=env, capture_output=True, text=True).stdout.strip()

    def find(self, title: str) -> str:
        return self.ask("search", "--onlyvisible", "--limit", "1", "--name", title)

    def focus(self, title: str) -> None:
        window = wait_for(lambda: self.find(title), f'the window "{title}"')
        time.sleep(_SETTLE_SECONDS)
        self.ask("windowactivate", window)
        wait_for(lambda: self.ask("getactivewindow") == window, f'"{title}" to come to the front')

    def wait_until_gone(self, title: str) -> None:
        wait_for(lambda: not self.find(title), f'the window "{title}" to go')

    def press(self, *keys: str) -> None:
        run("xdotool", "key", "--delay", "200", *keys, env=self._env)

    def type(self, text: str) -> None:
        run("xdotool", "type", "--delay", "60", text, env=self._env)

    def photograph(self, name: str) -> None:
        time.sleep(_SETTLE_SECONDS)
        run("import", "-window", "root", self.evidence / f"{name}.png", env=self._env)


@contextmanager
def virtual_screen(evidence: Path) -> Iterator[Screen]:
    packages = {"Xvfb": "xvfb", "openbox": "openbox", "xdotool": "xdotool", "import": "imagemagick"}
    require({tool: f"Debian's {name}" for tool, name in {**packages, "pdftotext": "poppler-utils"}.items()})
    screen = Screen(os.environ.get("MLR_SMOKE_DISPLAY", ":27"), evidence)
    server = subprocess.Popen(["Xvfb", screen.display, "-screen", "0", "1366x768x24", "-noreset"])
    try:
        wait_for(lambda: screen.ask("getdisplaygeometry"), "Xvfb")
        if server.poll() is not None:
            raise SystemExit(f"Display {screen.display} is taken. Name another in MLR_SMOKE_DISPLAY.")
        # It ends with its screen.
        env = {**os.environ, "DISPLAY": screen.display}
        subprocess.Popen(["openbox"], env=env, stderr=subprocess.DEVNULL)
        try:
            yield screen
        except SystemExit:
            screen.photograph("failure")
            raise
    finally:
        server.terminate()
        server.wait()
