"""Reads the entries of one column."""

from collections.abc import Sequence

import numpy as np

from mlr_desktop.workbook.spellings.batch import Batch, pack
from mlr_desktop.workbook.spellings.conventions import UNSTATED, Conventions, proven_by, settle
from mlr_desktop.workbook.spellings.meanings import GENERAL, Reading

_BATCH_SIZE = 32_768


def read_texts(
    texts: Sequence[str], conventions: Conventions = UNSTATED, *, date1904: bool = False
) -> Reading:
    """What the entries of one column mean. They settle each other, so pass them all at once."""
    parts = [slice(start, start + _BATCH_SIZE) for start in range(0, len(texts), _BATCH_SIZE)]
    batches = [Batch(pack(texts[part])) for part in parts]
    clues = 0
    for batch in batches:
        clues |= int(np.bitwise_or.reduce(batch.clues))
    settled = np.full(len(texts), settle(clues, conventions), np.uint16)

    meanings, values = np.empty(len(texts), np.uint8), np.empty(len(texts))
    formats, codes = np.empty(len(texts), np.int32), {GENERAL: 0}
    for part, batch in zip(parts, batches, strict=True):
        reading = batch.read(settled[part], date1904=date1904)
        indexes = np.array([codes.setdefault(code, len(codes)) for code in reading.format_codes])
        meanings[part], values[part], formats[part] = (
            reading.meanings,
            reading.values,
            indexes[reading.formats],
        )
    proven = proven_by(clues)
    return Reading(meanings, values, formats, tuple(codes), proven.decimal, proven.date_order)
