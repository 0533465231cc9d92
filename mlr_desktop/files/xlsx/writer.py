"""Saves a workbook as the package that it came from, plus what has changed."""

from typing import BinaryIO

from lxml import etree

from mlr_desktop.files.xlsx.changes import find_changes
from mlr_desktop.files.xlsx.markup import (
    MAIN,
    RELATIONSHIPS,
    Element,
    add_child,
    attribute,
    encode_text,
    ensure_child,
    find_all,
)
from mlr_desktop.files.xlsx.package_edit import PackageEdit
from mlr_desktop.files.xlsx.sheet_writer import SheetWriter
from mlr_desktop.files.xlsx.source import Source
from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.progress import Progress, stage
from mlr_desktop.workbook.sheet import Sheet

WORKBOOK_ORDER = """
    fileVersion fileSharing workbookPr workbookProtection bookViews sheets functionGroups externalReferences
    definedNames calcPr oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes webPublishing
    fileRecoveryPr webPublishObjects extLst
""".split()
CONTENT_TYPE_BY_SUFFIX = {
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml",
    ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.main+xml",
    ".xltx": "application/vnd.openxmlformats-officedocument.spreadsheetml.template.main+xml",
    ".xltm": "application/vnd.ms-excel.template.macroEnabled.main+xml",
}


def has_macros(source: Source) -> bool:
    kinds = {link.kind for link in source.package.relationships(source.workbook_part).values()}
    return bool(kinds & {"vbaProject", "xlMacrosheet", "xlIntlMacrosheet"})


def write_xlsx(source: Source, book: Workbook, suffix: str, file: BinaryIO, progress: Progress) -> None:
    strict = etree.QName(source.package.xml(source.workbook_part)).namespace != MAIN
    edit = PackageEdit(source.package, source.workbook_part, strict=strict)
    edit.set_content_type(source.workbook_part, CONTENT_TYPE_BY_SUFFIX[suffix])
    root, writer = edit.tree(source.workbook_part), SheetWriter(source, book, edit)
    opened = {sheet.key: sheet for sheet in source.workbook.sheets}
    changed = [sheet for sheet in book.sheets if sheet is not opened.get(sheet.key)]
    for index, sheet in enumerate(changed):
        before = opened.get(sheet.key) or Sheet(sheet.name)
        if sheet.key in opened:
            part = source.sheet_parts[sheet.key].name
        else:
            part, link_id = edit.add(source.workbook_part, "worksheet")
            _list_sheet(root, sheet, f"{{{edit.namespace(RELATIONSHIPS)}}}id", link_id)
        changes = find_changes(book, before, sheet)
        writer.write(
            part, before, sheet, changes, stage(progress, index / len(changed), (index + 1) / len(changed))
        )
        if changes.has_stale:
            ensure_child(root, "calcPr", WORKBOOK_ORDER).set("fullCalcOnLoad", "1")
        if changes.lost_formulas:
            _drop_calculation_chain(edit, source.workbook_part)
    edit.write(file)


def _list_sheet(root: Element, sheet: Sheet, link_attribute: str, link_id: str) -> None:
    sheets = ensure_child(root, "sheets", WORKBOOK_ORDER)
    sheet_id = (
        max((int(attribute(entry, "sheetId") or 0) for entry in find_all(sheets, "sheet")), default=0) + 1
    )
    entry = add_child(sheets, "sheet", name=encode_text(sheet.name), sheetId=str(sheet_id))
    if not sheet.visible:
        entry.set("state", "hidden")
    entry.set(link_attribute, link_id)
    # Every sheet view points at the workbook's first view.
    if not find_all(root, "bookViews/workbookView"):
        add_child(ensure_child(root, "bookViews", WORKBOOK_ORDER), "workbookView")


def _drop_calculation_chain(edit: PackageEdit, workbook_part: str) -> None:
    """Excel rejects a chain that lists a cell with no formula, and rebuilds a missing one."""
    for link_id, link in edit.relationships(workbook_part).items():
        if link.kind == "calcChain":
            edit.unlink(workbook_part, link_id)
