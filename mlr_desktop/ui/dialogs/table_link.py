"""Ties a dialog to its sheet and table, through every edit of the workbook."""

from collections.abc import Callable
from typing import Any

from mlr_desktop.analysis.sources import split_list
from mlr_desktop.analysis.suggestion import Suggestion, suggest
from mlr_desktop.ui.dialogs.draft import Draft
from mlr_desktop.ui.dialogs.following import RangeFollower
from mlr_desktop.ui.dialogs.input_ranges import InputRanges
from mlr_desktop.ui.dialogs.range_box import RangeBox
from mlr_desktop.ui.session import Session
from mlr_desktop.workbook.ranges import Reference, parse_area, parse_reference
from mlr_desktop.workbook.sheet import Sheet


class TableLink:
    def __init__(
        self, session: Session, inputs: InputRanges, output_box: RangeBox, draft: Draft[Any]
    ) -> None:
        self._session, self._inputs, self._draft = session, inputs, draft
        self._boxes = [*inputs.boxes, output_box]
        self._home_key: int | None = None
        self._follower = RangeFollower(session.book, "")
        self.range_settings: list[str] = []
        """The draft's settings that may hold a range."""

    @property
    def home(self) -> Sheet | None:
        return next((sheet for sheet in self._session.book.sheets if sheet.key == self._home_key), None)

    def move_to(self, sheet: Sheet, table: Suggestion | None) -> None:
        self._home_key, self._inputs.home = sheet.key, sheet.name
        self._follower = RangeFollower(self._session.book, sheet.name)
        self._inputs.show_table(table)

    def find_table(
        self, sheet: Sheet, row: int, column: int, found: Callable[[Suggestion | None], object]
    ) -> None:
        session, book = self._session, self._session.book
        session.jobs.run(
            "Finding the table", lambda _: suggest(book, sheet, row, column), found, session.refused.emit
        )

    def follow_workbook(self) -> None:
        """Ranges move with their cells. Whole columns are found again by name, with any added rows."""
        book, home, inputs = self._session.book, self.home, self._inputs
        if home is None or book is self._follower.book:
            return
        names = inputs.chosen_names()
        place = self._follow_ranges(home)
        if place and (sheet := book.find_sheet(place.sheet)):

            def found(table: Suggestion | None) -> None:
                inputs.show_table(table)
                if names:
                    inputs.choose_by_name(names)

            self.find_table(sheet, place.area.top, place.area.left, found)

    def _follow_ranges(self, home: Sheet) -> Reference | None:
        """Returns where the table is now."""
        draft, known = self._draft, self._inputs.table
        table, skipped, *texts = self._follower.follow(
            self._session.book,
            home.name,
            [
                Reference(known.sheet, known.table.area).text(absolute=True) if known else "",
                ",".join(f"{row}:{row}" for row in draft["skipped_rows"]),
                *(box.text for box in self._boxes),
                *(draft[name] for name in self.range_settings),
            ],
        )
        self._inputs.home = home.name
        for box, text in zip(self._boxes, texts, strict=False):
            box.set_text(text)
        draft.edit(
            skipped_rows=tuple(area.top + 1 for item in split_list(skipped) if (area := parse_area(item))),
            **dict(zip(self.range_settings, texts[len(self._boxes) :], strict=True)),
        )
        return parse_reference(table, home.name)
