"""Reads some thousands of entries in two steps: first their clues, then, with those settled, their values."""

import itertools
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlr_desktop.workbook.cells import Floats, Indexes, Mask
from mlr_desktop.workbook.dates import DAYS_FROM_1900_TO_1904
from mlr_desktop.workbook.spellings.conventions import DATE_ORDERS, YMD
from mlr_desktop.workbook.spellings.forms import Digits, Form
from mlr_desktop.workbook.spellings.meanings import GENERAL, Meaning, Reading
from mlr_desktop.workbook.spellings.shapes import Group, group_by_shape

Bits = NDArray[np.uint16]

_FIRST_OF_MARCH_1900 = 61
_FULL_WIDTH_DIGIT = re.compile("[０-９]")


class Batch:
    """One or more entries, from any columns, packed so that none of them costs a Python object."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._joined = "\0".join(texts)
        if self._joined.count("\0") >= len(texts):
            self._joined = "\0".join(text.replace("\0", "\ufffd") for text in texts)
        packed, starts = self._packed()
        self._groups = group_by_shape(packed, starts)
        self.clues: Bits = np.zeros(len(texts), np.uint16)
        for group in self._groups:
            self.clues[group.members] = group.form.clues
            if any(way.convention & DATE_ORDERS for way in group.form.ways):
                self.clues[group.members] |= _orders_ruled_out(group.form, _digits(packed, starts, group))

    def texts(self, chosen: Mask) -> list[str]:
        return list(itertools.compress(self._joined.split("\0"), chosen.tolist())) if chosen.any() else []

    def read(self, settled: Bits, *, date1904: bool = False) -> Reading:
        """`settled` holds, for each entry, the conventions of its column."""
        packed, starts = self._packed()
        meanings = np.full(len(starts), Meaning.WORD, np.uint8)
        values, formats = np.full(len(starts), np.nan), np.zeros(len(starts), np.int32)
        codes = {GENERAL: 0}
        for group in self._groups:
            form, members = group.form, group.members.astype(np.intp)
            if not form.ways:
                meanings[members] = form.meaning
                continue
            found, ways, unclear = _choose(form, _digits(packed, starts, group), settled[members])
            values[members] = _in_date_system(found, date1904) if form.has_day else found
            known = ~np.isnan(found)
            meanings[members[known]] = form.meaning
            meanings[members[unclear]] = Meaning.UNCLEAR_DATE if form.has_day else Meaning.UNCLEAR_NUMBER
            for index, way in enumerate(form.ways):
                if way.format_code != GENERAL and len(users := members[known & (ways == index)]):
                    formats[users] = codes.setdefault(way.format_code, len(codes))
        return Reading(meanings, values, formats, tuple(codes))

    def _packed(self) -> tuple[bytes, Indexes]:
        """The entries in UTF-8, each after a NUL, and where each starts."""
        text = self._joined
        if not text.isascii() and _FULL_WIDTH_DIGIT.search(text):
            for digit in range(10):
                text = text.replace(chr(ord("０") + digit), str(digit))
        packed = b"\0" + text.encode(errors="backslashreplace")
        return packed, np.flatnonzero(np.frombuffer(packed, np.uint8) == 0) + 1


def _digits(packed: bytes, starts: Indexes, group: Group) -> Digits:
    return np.frombuffer(packed, np.uint8)[group.digit_offsets[:, None] + starts[group.members]].T - ord("0")


def _orders_ruled_out(form: Form, digits: Digits) -> Bits:
    possible = np.zeros(len(digits), np.uint16)
    for way in form.ways:
        possible[~np.isnan(way.values(digits))] |= way.convention
    # An impossible date says nothing about the others.
    return np.where(possible & (DATE_ORDERS ^ YMD), DATE_ORDERS ^ possible, 0)


def _choose(form: Form, digits: Digits, settled: Bits) -> tuple[Floats, Indexes, Mask]:
    """Each entry's value, the way that gave it, and whether it was left open between two values."""
    options = [way.values(digits) for way in form.ways]
    values, ways, unclear = options[0], np.zeros(len(digits), np.int8), np.zeros(len(digits), bool)
    if len(options) == 1:
        return values, ways, unclear
    # Most forms have two ways. A third is year first, which counts only where it was asked for.
    unclear = np.abs(values - options[1]) > 0
    ways[np.isnan(values)] = 1
    for index, (way, option) in enumerate(zip(form.ways, options, strict=True)):
        fits = (settled & way.convention > 0) & ~np.isnan(option)
        ways[fits] = index
        unclear &= ~fits
    return np.where(unclear, np.nan, np.choose(ways, options)), ways, unclear


def _in_date_system(days: Floats, date1904: bool) -> Floats:
    # Excel counts a 29 February 1900 that never was.
    return days - DAYS_FROM_1900_TO_1904 if date1904 else days - (days < _FIRST_OF_MARCH_1900)
