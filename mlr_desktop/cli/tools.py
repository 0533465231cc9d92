"""The subcommand of any tool of the Data Analysis list, built from what the tool declares."""

from argparse import BooleanOptionalAction
from collections.abc import Sequence
from typing import Any

from mlr_desktop.cli.common import CommandParser, check_names, data_options, deliver, percentage, repeats
from mlr_desktop.document.document import Document
from mlr_desktop.tools.catalogue import TOOLS
from mlr_desktop.tools.run import run_tool

_ARGUMENTS: dict[str, dict[str, Any]] = {
    "tick": {"action": "store_true"},
    "percent": {"type": percentage, "metavar": "PERCENT"},
    "count": {"type": int, "metavar": "K"},
    "range": {"metavar": "REF"},
}


def run(command: str, argv: Sequence[str]) -> str:
    tool = TOOLS[command]
    example = f"mlr-desktop {command} sales.xlsx --input Sales{' --input Ads' * (tool.fewest_columns > 1)}"
    parser = CommandParser(command, f"{tool.name}. {tool.purpose} {tool.blanks}", example)
    parser.columns.add_argument(
        "--input", required=True, **repeats("REF", "a header, a defined name or a range")
    )
    add = parser.add_argument_group("as in the Analysis ToolPak").add_argument
    for name, option in tool.options.items():
        usual = getattr(tool.request(), name)
        kind = {"action": BooleanOptionalAction} if usual is True else _ARGUMENTS[option.kind]
        add(f"--{name.replace('_', '-')}", default=usual, help=option.help, **kind)
    arguments = parser.read(argv)
    options = {name: getattr(arguments, name) for name in tool.options}
    request = tool.request(tuple(arguments.input), data_options(arguments), **options)
    document = Document.open(arguments.file, conventions=request.data.conventions)
    report, record = run_tool(tool, document.workbook, request)
    check_names(report.data, request.data)
    return deliver(arguments, document, lambda: report, lambda _: record)
