import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlr_desktop.workbook.axes import Axis
from mlr_desktop.workbook.cells import Column, Kind
from mlr_desktop.workbook.navigation import HORIZONTAL, VERTICAL, Navigator, Selection, current_region
from mlr_desktop.workbook.ranges import MAX_COLUMNS, MAX_ROWS, WHOLE_SHEET, Area, parse_area
from mlr_desktop.workbook.sheet import Sheet

lines = st.integers(0, 9)
cells = st.tuples(lines, lines)
fillings = st.sets(cells, max_size=45)
moves = st.tuples(st.sampled_from([VERTICAL, HORIZONTAL]), st.sampled_from([1, -1]))
MERGES = tuple(map(parse_area, ["B2:C3", "E1:E4", "A6:D6", "F5:H8"]))


def sheet_of(filled=(), hidden_rows=(), hidden_columns=(), merges=()):
    columns = {c: Column.of(sorted(r for r, at in filled if at == c), Kind.NUMBER) for _, c in filled}
    rows = Axis(15).changed(sorted(hidden_rows), hidden=True)
    return Sheet("Data", columns, rows, Axis(9).changed(sorted(hidden_columns), hidden=True), merges)


@given(fillings, cells)
def test_current_region_grows_until_nothing_touches_it(filled, start):
    expected, before = Area.cell(*start), None
    while expected != before:
        before = top, left, bottom, right = expected
        for cell in filled:
            if Area(top - 1, left - 1, bottom + 1, right + 1).holds(*cell):
                expected = expected.union(Area.cell(*cell))
    assert current_region(sheet_of(filled), *start) == expected


def test_current_region_reaches_the_last_cell():
    corner = {(MAX_ROWS - 1, MAX_COLUMNS - 1), (MAX_ROWS - 2, MAX_COLUMNS - 2)}
    assert current_region(sheet_of(corner), *max(corner)).text() == "XFC1048575:XFD1048576"


@given(fillings, st.sets(lines), cells, st.sampled_from([1, -1]))
def test_ctrl_arrow_agrees_with_walking_cell_by_cell(filled, hidden, start, direction):
    row, column = start
    path = [r for r in (range(row + 1, 12) if direction > 0 else range(row - 1, -1, -1)) if r not in hidden]
    path += [MAX_ROWS - 1] * (direction > 0)
    in_run = bool(path) and start in filled and (path[0], column) in filled
    expected = row
    for step in path:
        if in_run and (step, column) not in filled:
            break
        expected = step
        if not in_run and (step, column) in filled:
            break
    assert Navigator(sheet_of(filled, hidden)).block_edge(start, VERTICAL, direction) == expected
    if expected != MAX_ROWS - 1:
        turned = Navigator(sheet_of({cell[::-1] for cell in filled}, hidden_columns=hidden))
        assert turned.block_edge(start[::-1], HORIZONTAL, direction) == expected


@given(st.sets(lines), st.sets(lines), st.lists(moves, max_size=20))
def test_arrows_never_land_on_a_hidden_line(hidden_rows, hidden_columns, steps):
    navigator = Navigator(sheet_of((), hidden_rows, hidden_columns))
    cursor = navigator.shown_from(VERTICAL, 0), navigator.shown_from(HORIZONTAL, 0)
    for axis, direction in steps:
        cursor = navigator.moved(cursor, axis, direction, navigator.neighbour).cursor
        assert cursor[0] not in hidden_rows and cursor[1] not in hidden_columns


@given(cells, st.lists(moves, max_size=15))
def test_shift_arrows_keep_the_cursor_and_cut_no_merge(start, steps):
    navigator = Navigator(sheet_of(merges=MERGES))
    selection = navigator.only(start)
    for axis, direction in steps:
        selection, _ = navigator.extended(selection, axis, direction, navigator.neighbour)
        (area,) = selection.areas
        assert area.holds(*selection.cursor)
        assert all(area.intersection(merge) in (None, merge) for merge in MERGES)


@given(moves, st.sets(st.integers(8, 9)))
def test_enter_and_tab_visit_each_selected_cell_once(move, hidden):
    navigator = Navigator(sheet_of(hidden_rows=hidden, merges=MERGES))
    areas = parse_area("A1:H10"), parse_area("K2:K3")
    expected = {
        navigator.only((row, column)).cursor
        for area in areas
        for row in set(range(area.top, area.bottom + 1)) - hidden
        for column in area.columns
    }
    selection, visited = Selection(areas, (0, 0)), []
    for _ in expected:
        selection = navigator.cycled(selection, *move)
        visited.append(selection.cursor)
    assert sorted(visited) == sorted(expected)


@pytest.mark.parametrize(
    ("start", "axis", "direction", "expected"),
    [((1, 0), HORIZONTAL, 1, "B2:C3"), ((1, 1), HORIZONTAL, 1, "D2"), ((1, 1), VERTICAL, 1, "B4")],
)
def test_a_merge_is_one_step(start, axis, direction, expected):
    navigator = Navigator(sheet_of(merges=MERGES))
    assert navigator.moved(start, axis, direction, navigator.neighbour).active_area.text() == expected


def test_select_all_on_a_lone_cell_takes_the_sheet():
    navigator = Navigator(sheet_of({(0, 0)}))
    assert navigator.select_all(navigator.only((5, 5))).areas == (WHOLE_SHEET,)


def test_a_sheet_with_every_column_hidden_keeps_its_cursor():
    navigator = Navigator(sheet_of(hidden_columns=range(MAX_COLUMNS)))
    assert navigator.moved((0, 0), HORIZONTAL, 1, navigator.block_edge).cursor == (0, 0)
