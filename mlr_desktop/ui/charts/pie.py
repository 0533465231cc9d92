"""Pie charts, which show their first series with a colour for each category."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from mlr_desktop.ui.charts.text import Lettering
from mlr_desktop.ui.charts.values import number_text, values_of
from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.drawings import Series

_COLORS = ("4472C4", "ED7D31", "7F8790", "D9A300", "5B9BD5", "70AD47", "264478", "9E480E", "7A5BA6", "1F6F54")
_MOST_SLICES = 60
_FULL_TURN = 360 * 16
"""Qt counts angles in sixteenths of a degree."""


def slices_of(series: Series, book: Workbook) -> list[tuple[Series, float]]:
    """Each slice's name and colour, in the form that a legend takes, with its share."""
    sizes, names = np.abs(np.nan_to_num(values_of(series.y, book).numbers)), values_of(series.x, book)
    shown = range(min(len(sizes), _MOST_SLICES))
    parts = [(names.label(i) if i < len(names.numbers) else str(i + 1), sizes[i]) for i in shown]
    if len(sizes) > _MOST_SLICES:
        parts.append(("Others", sizes[_MOST_SLICES:].sum()))
    total = sizes.sum() or 1
    return [
        (replace(series, name=name, color=_COLORS[index % len(_COLORS)]), float(size / total))
        for index, (name, size) in enumerate(parts)
    ]


def paint_pie(painter: QPainter, room: QRectF, slices: list[tuple[Series, float]], book: Workbook) -> None:
    radius, centre = min(room.width(), room.height()) / 2, room.center()
    if radius < 4:
        return
    disc = QRectF(centre - QPointF(radius, radius), centre + QPointF(radius, radius))
    lettering, done = Lettering(11, "#FFFFFF", QFont.Weight.DemiBold), 0.0
    for entry, share in slices:
        painter.setPen(QPen(QColor("white"), 1.5 if share > 0.01 else 0.3))
        painter.setBrush(QColor(f"#{entry.color}"))
        painter.drawPie(disc, round((0.25 - done) * _FULL_TURN), -round(share * _FULL_TURN))
        if share * radius > 5 and radius > 35:
            angle = (done + share / 2) * math.tau
            middle = centre + QPointF(math.sin(angle), -math.cos(angle)) * radius * 0.7
            place = QRectF(middle.x() - 25, middle.y() - lettering.height / 2, 50, 0)
            lettering.paint(painter, place, number_text(share, "0%", book))
        done += share
