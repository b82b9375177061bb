"""A scenario file: all that a link holds, and data of any size that the page takes."""

import gzip
from codecs import BOM_UTF8

from aplab.app.data.limits import PAGE_BYTES, check_size
from aplab.app.model.host import Host

from .datasets import count_numbers, data_of
from .format import Cursor, Scenario
from .packing import (
    MOST_UNPACKED,
    TEXT_OF_NUMBER,
    as_text,
    from_text,
    inflated,
)
from .scenes import SharedView

LARGEST_PLAIN = 2 * 2**20
GZIP_MARK = b"\x1f\x8b"


def write_scenario(shared: SharedView, cursor: Cursor, host: Host) -> tuple[str, bytes]:
    """The file's name and content."""
    datasets = shared.datasets().values()
    host.admit_text(TEXT_OF_NUMBER * sum(map(count_numbers, datasets)))
    data = tuple(map(data_of, datasets))
    scenario = Scenario(version=1, scene=shared.scene(), cursor=cursor, data=data)
    text = as_text(scenario, indent=1)
    if len(text) <= LARGEST_PLAIN:
        return "scenario.json", text
    compressed = gzip.compress(text, 3)
    if len(text) > MOST_UNPACKED or len(compressed) > PAGE_BYTES:
        raise ValueError("These data are too large for a scenario file. Share their own file.")
    return "scenario.json.gz", compressed


def read_scenario(content: bytes, host: Host) -> Scenario:
    check_size(len(content), PAGE_BYTES)
    text = inflated(content, MOST_UNPACKED, host) if content.startswith(GZIP_MARK) else content
    text = text.removeprefix(BOM_UTF8)
    if not text[:100].lstrip().startswith(b"{"):
        raise ValueError("It is not a scenario. Tables of data are loaded in the Data tab.")
    return from_text(Scenario, text)
