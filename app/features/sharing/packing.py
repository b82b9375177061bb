"""Records as compressed text and back, with bounds on what a stranger's text may unpack to."""

import zlib
from base64 import b64decode, urlsafe_b64encode
from typing import TypeVar

from aplab.app.data.limits import PAGE_BYTES
from aplab.app.model.host import Host

from .format import Record

MOST_UNPACKED = 4 * PAGE_BYTES
MOST_VALUES = 300_000  # parsed JSON takes many times the room of its text
TEXT_OF_NUMBER = 12  # bytes, typically
ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
PIECE = 2**21
DAMAGED = "It is damaged or incomplete."

Kind = TypeVar("Kind", bound=Record)


def as_text(record: Record, indent: int | None = None) -> bytes:
    return record.model_dump_json(exclude_defaults=True, indent=indent).encode()


def from_text(kind: type[Kind], text: bytes) -> Kind:
    if sum(map(text.count, b",[{")) > MOST_VALUES:
        raise ValueError("It holds too many values.")
    return kind.model_validate_json(text)


def pack(text: bytes) -> str:
    level = 9 if len(text) < 2**14 else 3
    return urlsafe_b64encode(zlib.compress(text, level)).decode().rstrip("=")


def unpack(kind: type[Kind], packed: str, limit: int, host: Host) -> Kind:
    return from_text(kind, unpacked(packed, limit, host))


def unpacked(packed: str, limit: int, host: Host) -> bytes:
    try:
        compressed = b64decode(packed + "=" * (-len(packed) % 4), b"-_", validate=True)
    except ValueError:
        raise ValueError(DAMAGED) from None
    return inflated(compressed, limit, host)


def inflated(compressed: bytes, limit: int, host: Host) -> bytes:
    stream, text = zlib.decompressobj(ZLIB_OR_GZIP), bytearray()
    try:
        while piece := stream.decompress(compressed, PIECE):
            text += piece
            compressed = stream.unconsumed_tail
            if len(text) > limit:
                raise ValueError("It unpacks to more than the page takes.")
            host.admit_text(len(text))
    except zlib.error:
        raise ValueError(DAMAGED) from None
    if not stream.eof or stream.unused_data:
        raise ValueError(DAMAGED)
    return bytes(text)
