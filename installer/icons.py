"""The program's icon in the forms that Windows and macOS need. Runs in the Python being frozen."""

import struct
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_WINDOWS_SIZES = 16, 20, 24, 32, 40, 48, 64, 256
_MACOS_TYPES = {32: b"ic11", 64: b"ic12", 128: b"ic07", 256: b"ic08", 512: b"ic09", 1024: b"ic10"}


def write_icons(svg: Path, folder: Path) -> None:
    pictures = {size: _png(svg, size) for size in {*_WINDOWS_SIZES, *_MACOS_TYPES}}
    folder.mkdir(exist_ok=True)
    (folder / "app.ico").write_bytes(_ico(pictures))
    (folder / "app.icns").write_bytes(_icns(pictures))
    (folder / "app.png").write_bytes(pictures[256])


def _png(svg: Path, size: int) -> bytes:
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(svg)).render(painter)
    buffer = QBuffer()
    image.save(buffer, "PNG")
    return bytes(buffer.data().data())


def _ico(pictures: Mapping[int, bytes]) -> bytes:
    directory, data = struct.pack("<3H", 0, 1, len(_WINDOWS_SIZES)), b""
    start = len(directory) + 16 * len(_WINDOWS_SIZES)
    for size in _WINDOWS_SIZES:
        side = size % 256  # The format writes 256 as 0.
        directory += struct.pack("<4B2H2I", side, side, 0, 0, 1, 32, len(pictures[size]), start + len(data))
        data += pictures[size]
    return directory + data


def _icns(pictures: Mapping[int, bytes]) -> bytes:
    def block(kind: bytes, content: bytes) -> bytes:
        return kind + struct.pack(">I", len(content) + 8) + content

    return block(b"icns", b"".join(block(kind, pictures[size]) for size, kind in _MACOS_TYPES.items()))
