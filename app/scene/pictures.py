"""Small arrays as pictures that a page can show."""

import struct
import zlib
from base64 import b64encode
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from aplab.app.data.dataset import Dataset

GREYS = np.arange(256, dtype=np.uint8).repeat(3).tobytes()


def png_address(shades: NDArray[np.uint8], palette: bytes = GREYS) -> str:
    """Written out here, because Python in a browser has no imaging library."""
    rows = np.insert(shades, 0, 0, axis=1)  # each starts with its filter: none
    chunks = (
        b"IHDR" + struct.pack(">2I5B", *shades.shape[::-1], 8, 3, 0, 0, 0),  # 8 bits, indexed
        b"PLTE" + palette,
        b"IDAT" + zlib.compress(rows.tobytes(), 1),
        b"IEND",
    )
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    return "data:image/png;base64," + b64encode(b"\x89PNG\r\n\x1a\n" + b"".join(framed)).decode()


@lru_cache(maxsize=4)
def _thumbnails(dataset: Dataset) -> list[str]:
    assert dataset.points is not None
    side = round(dataset.points.shape[1] ** 0.5)
    ink = (255 - 255 * dataset.points / (dataset.points.max() or 1)).astype(np.uint8)
    return [png_address(row.reshape(side, side).repeat(4, 0).repeat(4, 1)) for row in ink]


def thumbnails(dataset: Dataset) -> list[str]:
    """One picture per item, dark on white; none unless the items are pictures."""
    return _thumbnails(dataset) if dataset.look == "images" else []
