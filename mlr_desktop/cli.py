"""`mlr-desktop regress`: the same job as the dialog, without a window."""

import argparse
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import orjson

from mlr_desktop.analysis.entries import folded
from mlr_desktop.analysis.messages import Question
from mlr_desktop.analysis.regression import RegressionResult, run_regression
from mlr_desktop.analysis.request import Answer, DataOptions, RegressionRequest
from mlr_desktop.document.document import Document
from mlr_desktop.document.output import Destination, NewSheet, NewWorkbook, OutputRange, plan_output
from mlr_desktop.report.record import regression_record
from mlr_desktop.report.summary import summary_page
from mlr_desktop.report.text import page_text
from mlr_desktop.workbook.problems import Problem
from mlr_desktop.workbook.spellings import Conventions

_SWITCHES = {
    "constant_is_zero": "force the fit through the origin",
    "residuals": "list each row's prediction and residual",
    "standardized_residuals": "add standard residuals to that list",
    "residual_plots": "chart the residuals against each X",
    "line_fit_plots": "chart Y and its prediction against each X",
    "normal_probability_plots": "list and chart Y by percentile",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See --help.\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="mlr-desktop regress",
        description="Fit a multiple regression to the data in a workbook or csv file.",
        epilog="example: mlr-desktop regress sales.xlsx --y Sales --x Ads --x Region --output sales.xlsx",
        allow_abbrev=False,
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="xlsx, xlsm, csv, tsv, txt, xls, xlsb or ods")
    add = parser.add_argument_group("data").add_argument
    add(
        "--y", required=True, metavar="REF", help="the column to explain: a header, a defined name or a range"
    )
    add("--x", required=True, action="append", metavar="REF", help="what might explain it; repeats")
    add("--sheet", metavar="NAME", help="where references point (default: the first visible sheet with data)")
    add(
        "--labels",
        action=argparse.BooleanOptionalAction,
        help="whether ranges start with names (default: worked out)",
    )
    add("--include-filtered", action="store_true", help="use rows that a filter hides")
    add("--date-order", choices=("dmy", "mdy", "ymd"), help="for text dates that can be read two ways")
    add("--decimal", choices=("point", "comma"), help="for text numbers that can be read two ways")
    add(
        "--categorical",
        action="append",
        default=[],
        metavar="NAME",
        help="treat a column as categories; repeats",
    )
    add(
        "--treat",
        nargs=3,
        action="append",
        default=[],
        metavar=("COLUMN", "ENTRY", "MEANING"),
        help="answer a question about a column, as its message shows; repeats",
    )
    add = parser.add_argument_group("regression").add_argument
    add(
        "--confidence",
        type=lambda text: _percentage(parser, text),
        default=95.0,
        metavar="PERCENT",
        help="default: 95",
    )
    for name, purpose in _SWITCHES.items():
        add(f"--{name.replace('_', '-')}", action="store_true", help=purpose)
    group = parser.add_argument_group("output")
    add, place = group.add_argument, group.add_mutually_exclusive_group().add_argument
    add("--output", type=Path, metavar="PATH", help="a new or existing workbook that gets the results")
    place("--output-sheet", default="", metavar="NAME", help='default: the next free "Regression N"')
    place("--output-range", metavar="CELL", help="start at this cell instead of on a new sheet")
    add("--overwrite", action="store_true", help="let --output-range overwrite filled cells")
    add("--results-only", action="store_true", help="leave the input's sheets out of a new workbook")
    add("--json", action="store_true", help="print JSON in place of the readable summary")
    return parser


def _percentage(parser: argparse.ArgumentParser, text: str) -> float:
    try:
        return float(text.removesuffix("%"))
    except ValueError:
        parser.error(f'--confidence takes a percentage such as 95, not "{text}"')


def _request(arguments: argparse.Namespace) -> RegressionRequest:
    options = DataOptions(
        arguments.sheet,
        arguments.labels,
        arguments.include_filtered,
        Conventions(arguments.date_order, arguments.decimal),
        tuple(arguments.categorical),
        tuple(Answer(*answer) for answer in arguments.treat),
    )
    switches = {name: getattr(arguments, name) for name in _SWITCHES}
    return RegressionRequest(
        arguments.y, tuple(arguments.x), options, confidence=arguments.confidence, **switches
    )


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError as error:
        raise Problem(f'"{path}" cannot be used: {error.strerror}.') from None


def _write(document: Document, result: RegressionResult, arguments: argparse.Namespace) -> str:
    """Save the results, and say where they went."""
    path: Path = arguments.output
    destination: Destination
    if _exists(path):
        if not (document.path and path.samefile(document.path)):
            document = Document.open(path)
        if not document.saves_in_place:
            raise Problem(
                f'"{path.name}" is not an xlsx workbook, so it cannot take the results. '
                "Give a new name ending in .xlsx."
            )
        destination = NewSheet(arguments.output_sheet)
    else:
        destination = (NewWorkbook if arguments.results_only else NewSheet)(arguments.output_sheet)
    if arguments.output_range:
        destination = OutputRange(arguments.output_range, result.y.source.block.sheet.name)
    plan = plan_output(document.workbook, result, destination)
    if plan.overwrites and not arguments.overwrite:
        raise Problem(f"{plan.overwrites.message} Add --overwrite to allow that.")
    edit = plan.edit
    document = Document(edit.before) if plan.in_new_workbook else document
    document.commit(edit)
    document.save(path)
    return f"Saved in {path}, at {edit.place and edit.place.text()}. {edit.remark}".strip()


def _check_named_columns(result: RegressionResult) -> None:
    options, known = result.request.data, {folded(variable.name) for variable in result.data.variables}
    for name in (*options.categorical, *(answer.column for answer in options.answers)):
        if folded(name) not in known:
            raise Problem(f'--categorical or --treat names the column "{name}", which is not in the model.')


def _regress(arguments: argparse.Namespace) -> str:
    request = _request(arguments)
    document = Document.open(arguments.file, conventions=request.data.conventions)
    result = run_regression(document.workbook, request)
    _check_named_columns(result)
    remarks = [
        f'Only the values of "{document.name}" were read, not its formulas or formatting.'
    ] * document.values_only
    if arguments.json:
        record = regression_record(result)
        record["notes"] += remarks
        text = orjson.dumps(
            record, option=orjson.OPT_SERIALIZE_NUMPY, default=lambda array: array.tolist()
        ).decode()
    else:
        text = "\n\n".join([page_text(summary_page(result), result.notes), *remarks])
    if arguments.output:
        saved = _write(document, result, arguments)
        text += "" if arguments.json else f"\n\n{saved}"
    return text


def _explain(problem: Problem) -> str:
    if isinstance(problem, Question):
        return "\n".join(
            [problem.message, *(f"  {shlex.join(c.option)}   {c.label}" for c in problem.choices)]
        )
    return problem.message


def main(argv: Sequence[str]) -> int:
    parser = _parser()
    arguments = parser.parse_args(argv)
    if not arguments.output and (arguments.output_range or arguments.results_only):
        parser.error("--output-range and --results-only need --output")
    if arguments.output_range and arguments.results_only:
        parser.error("--output-range cannot be used with --results-only")
    try:
        text = _regress(arguments)
    except Problem as problem:
        print(f"mlr-desktop: {_explain(problem)}", file=sys.stderr)
    except MemoryError:
        print(
            "mlr-desktop: There is not enough memory for this job. Use fewer rows or columns.",
            file=sys.stderr,
        )
    except Exception as error:
        print(
            f"mlr-desktop: Something unexpected went wrong, and no file was changed ({error!r}).",
            file=sys.stderr,
        )
    except KeyboardInterrupt:
        print("mlr-desktop: Stopped.", file=sys.stderr)
    else:
        try:
            sys.stdout.buffer.write(f"{text}\n".encode(errors="replace"))
            sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return 1
