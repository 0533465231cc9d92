"""A Debian system in a folder, with one ordinary user."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from installer.tools import Argument, require, run, step

USER, HOME = "analyst", "/home/analyst"
_USER_ID = 1000


class DebianRoot:
    def __init__(self, folder: Path) -> None:
        self.folder, self.home = folder, folder / HOME.lstrip("/")

    @classmethod
    def kept(cls, work: Path, suite: str, packages: Sequence[str] = ()) -> "DebianRoot":
        """Made on first use, and kept for later runs."""
        if os.geteuid():
            raise SystemExit("This test enters a chroot, so it must run as root.")
        require({"debootstrap": "Debian's debootstrap", "unshare": "Debian's util-linux"})
        root = cls(work / f"debian-{suite}")
        if not root.home.exists():
            step(f"Making a Debian {suite} root")
            extra = [f"--include={','.join(packages)}"] if packages else []
            run("debootstrap", "--variant=minbase", *extra, suite, root.folder)
            root.as_root("useradd", "--create-home", "--uid", str(_USER_ID), USER)
        return root

    def fresh_copy(self, folder: Path) -> "DebianRoot":
        shutil.rmtree(folder, ignore_errors=True)
        run("cp", "--archive", self.folder, folder)
        return DebianRoot(folder)

    def _entering(self, user_id: int) -> list[Argument]:
        # The mount is private to the command, so it can never be left behind.
        script = f'mount -t proc proc "$0/proc" && exec chroot --userspec={user_id}:{user_id} "$0" "$@"'
        clean = "env", "-i", "-C", HOME if user_id else "/", "PATH=/usr/sbin:/usr/bin", "LANG=C.UTF-8"
        return ["unshare", "--mount", "sh", "-c", script, self.folder, *clean]

    def as_root(self, *command: Argument) -> str:
        return run(*self._entering(0), "DEBIAN_FRONTEND=noninteractive", *command)

    def user_command(self, *command: Argument) -> list[Argument]:
        """Settings such as "DISPLAY=:1" may come first."""
        return [*self._entering(_USER_ID), f"HOME={HOME}", f"USER={USER}", *command]

    def give_to_user(self, folder: Path) -> None:
        run("chown", "--recursive", f"{_USER_ID}:{_USER_ID}", folder)
