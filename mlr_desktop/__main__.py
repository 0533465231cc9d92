"""The `mlr-desktop` command. Each branch imports only what it needs, which keeps starting quick."""

import sys

from mlr_desktop import __version__

_USAGE = """usage: mlr-desktop [FILE]              open the window
       mlr-desktop regress FILE ...    run a regression without it (see: mlr-desktop regress --help)
       mlr-desktop --version"""


def main() -> int:
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()
    arguments = sys.argv[1:]
    first = arguments[0] if arguments else ""
    if first in ("regress", "rerun", "compare"):
        from mlr_desktop import cli

        return cli.main(arguments)
    if first in ("--help", "-h", "--version"):
        print(f"mlr-desktop {__version__}" if first == "--version" else _USAGE)
        return 0
    if any(argument.startswith("-") for argument in arguments):
        print(_USAGE, file=sys.stderr)
        return 2
    from mlr_desktop.ui import application

    return application.main(arguments)


if __name__ == "__main__":
    sys.exit(main())
