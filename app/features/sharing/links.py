"""The address's fragment: `v1/scene/data…/cursor`.

The player owns the cursor, so it appends that part itself.
"""

import re
from typing import NamedTuple
from weakref import WeakKeyDictionary

from aplab.app.data.dataset import Dataset
from aplab.app.model.host import Host

from .datasets import count_numbers, data_of, digest
from .format import VERSION, Cursor, Data, Scenario, Scene
from .packing import DAMAGED, MOST_UNPACKED, as_text, pack, unpack
from .scenes import SharedView

MOST_CARRIED = 24_000  # characters for one data set; every browser takes an address with two
MOST_NUMBERS = 20_000  # more are not even tried, as that would hold up the answer to a command
MOST_IN_PART = 2**20  # bytes that a part of a link may unpack to
KEPT = "~"  # marks the digest of data that the browser keeps

_PARTS = re.compile(r"v1/([^/]+)((?:/[^/]+){0,2})/(\d{1,9}|end)-([123])", re.ASCII)
_carried: WeakKeyDictionary[Dataset, str | None] = WeakKeyDictionary()


class Link(NamedTuple):
    scene: str
    data: list[str]
    needs_server: bool  # the data are the file that the server was started with
    needs_browser: dict[str, Dataset]  # the data that are too large or private, by digest

    @classmethod
    def to(cls, shared: SharedView, home: Dataset) -> "Link":
        datasets = shared.datasets()
        needs_server = bool(datasets and datasets.pop(digest(home), None))
        # Work put aside for a lesson stays in the browser, since addresses get passed around.
        public = shared.for_others().datasets()
        parts = {name: _data_part(d) if name in public else None for name, d in datasets.items()}
        return cls(
            f"v{VERSION}/{pack(as_text(shared.scene()))}",
            [part or KEPT + name for name, part in parts.items()],
            needs_server,
            {name: datasets[name] for name, part in parts.items() if not part},
        )

    def at(self, cursor: Cursor) -> str:
        return "/".join([self.scene, *self.data, f"{cursor.iteration}-{cursor.phase}"])


def _data_part(dataset: Dataset) -> str | None:
    """None if the data are too large for a link."""
    if dataset not in _carried:
        text = as_text(data_of(dataset)) if count_numbers(dataset) <= MOST_NUMBERS else None
        part = pack(text) if text and len(text) <= MOST_IN_PART else None
        _carried[dataset] = part if part and len(part) <= MOST_CARRIED else None
    return _carried[dataset]


def read_link(fragment: str, kept: str, host: Host) -> Scenario:
    """`kept` is what the browser found for the link's marked digests, joined by slashes."""
    if re.match(r"v(?!1/)\d+/", fragment):
        raise ValueError("It is from a newer Affinity Lab.")
    match = _PARTS.fullmatch(fragment)
    if not match:
        raise ValueError(DAMAGED)
    scene, parts, iteration, phase = match.groups()
    carried = [part for part in parts.split("/")[1:] if not part.startswith(KEPT)]
    data = [unpack(Data, part, MOST_IN_PART, host) for part in carried]
    data += [unpack(Data, part, MOST_UNPACKED, host) for part in kept.split("/", 1) if part]
    return Scenario(
        version=1,
        scene=unpack(Scene, scene, MOST_IN_PART, host),
        cursor=Cursor.model_validate({"iteration": iteration, "phase": int(phase)}),
        data=tuple(data),
    )
