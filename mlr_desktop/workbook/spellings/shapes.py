"""Sorts entries by shape, so that each shape is looked at once however many entries have it."""

import itertools
import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlr_desktop.workbook.cells import Indexes, Mask
from mlr_desktop.workbook.limits import MAX_CELL_CHARACTERS
from mlr_desktop.workbook.spellings.date_forms import date_form
from mlr_desktop.workbook.spellings.forms import Form, constant
from mlr_desktop.workbook.spellings.meanings import Meaning
from mlr_desktop.workbook.spellings.number_forms import number_form
from mlr_desktop.workbook.spellings.vocabulary import ALL_WORDS, FALSE_WORDS, MARKS, TRUE_WORDS

_NINES = bytes.maketrans(b"012345678", b"9" * 9)
_PLAIN_SIGNS = str.maketrans(
    dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u2060\ufeff", "")
    | dict.fromkeys("−‐‑‒–—―－", "-")
    | dict(zip("’‘ʼ，．％＋（）／：＄￥￡", "''',.%+()/:$¥£", strict=True))
)
_WRAPPED = re.compile(r"""="([^"]*)"|'(.+)""")
_WORD_FORMS = (
    dict.fromkeys(MARKS, Form(Meaning.MARK))
    | dict.fromkeys(("-", "--", "---"), Form(Meaning.DASH))
    | dict.fromkeys(TRUE_WORDS, Form(Meaning.BOOLEAN, (constant(1.0),)))
    | dict.fromkeys(FALSE_WORDS, Form(Meaning.BOOLEAN, (constant(0.0),)))
    | {"": Form(Meaning.BLANK)}
)


class Group(NamedTuple):
    """The entries that have one shape."""

    form: Form
    digit_offsets: Indexes
    members: NDArray[np.int32]


def group_by_shape(packed: bytes, starts: Indexes) -> list[Group]:
    """Group UTF-8 entries that each follow a NUL. Plain words belong to no group."""
    candidates = ~_has_unknown_word(packed, starts)
    shapes = _shapes(packed)
    if not candidates.all():
        shapes = list(itertools.compress(shapes, candidates.tolist()))
    numbering: dict[bytes, int] = defaultdict(itertools.count().__next__)
    # A narrow type lets numpy sort by radix.
    numbers = np.fromiter(map(numbering.__getitem__, shapes), np.min_scalar_type(len(shapes)), len(shapes))
    members = np.flatnonzero(candidates).astype(np.int32)[numbers.argsort(kind="stable")]
    bounds = itertools.pairwise([0, *np.bincount(numbers).cumsum().tolist()])
    return [
        Group(*found, members[start:stop])
        for shape, (start, stop) in zip(numbering, bounds, strict=True)
        if (found := _classify(shape))
    ]


def _shapes(packed: bytes) -> list[bytes]:
    shapes = np.frombuffer(packed.translate(_NINES), np.uint8).copy()
    before = shapes[:-1]
    in_number = (before == ord("9")) | (before == ord(".")) | (before == ord(","))
    shapes[1:][(np.frombuffer(packed, np.uint8)[1:] == ord("0")) & ~in_number] = ord("0")
    return shapes.tobytes().split(b"\0")[1:]


@lru_cache(maxsize=2048)
def _classify(encoded: bytes) -> tuple[Form, Indexes] | None:
    shape = " ".join(encoded.decode().translate(_PLAIN_SIGNS).split())
    if wrapped := _WRAPPED.fullmatch(shape):
        shape = (wrapped[1] or wrapped[2] or "").strip()
    form = _WORD_FORMS.get(shape.lower())
    if not form and len(shape) <= MAX_CELL_CHARACTERS and ("9" in shape or "0" in shape or "-" in shape):
        form = number_form(shape) or date_form(shape)
    return (
        (form, np.flatnonzero(np.frombuffer(encoded.translate(_NINES), np.uint8) == ord("9")))
        if form
        else None
    )


def _letter_triples(text: bytes) -> tuple[Indexes, Indexes]:
    """Where three ASCII letters stand in a row, and a number for each such triple, whatever its case."""
    letters = (np.frombuffer(text, np.uint8) | 0x20) - ord("a")
    is_letter = letters < 26
    places = np.flatnonzero(is_letter[:-2] & is_letter[1:-1] & is_letter[2:])
    return places, (letters[places].astype(np.uint16) * 26 + letters[1:][places]) * 26 + letters[2:][places]


_UNKNOWN_TRIPLES = np.ones(26**3, bool)
_UNKNOWN_TRIPLES[_letter_triples(" ".join(ALL_WORDS).encode())[1]] = False


def _has_unknown_word(packed: bytes, starts: Indexes) -> Mask:
    """Names and free text have as many shapes as entries, so they are weeded out by their letters."""
    places, triples = _letter_triples(packed)
    unknown_before = places[_UNKNOWN_TRIPLES[triples]].searchsorted(np.append(starts, len(packed)))
    return np.diff(unknown_before) > 0
