"""Every frame of a run, with each distinct piece stored once.

Most of a frame repeats the one before it, but too far back for a compressor to notice.
"""

from collections import defaultdict

import msgspec

Path = tuple[str, ...]


class Recording:
    def __init__(self) -> None:
        self.size = 0  # of the pieces, in bytes
        self._frames: list[object] = []
        self._pieces: defaultdict[Path, dict[bytes, int]] = defaultdict(dict)

    def add(self, frame: object) -> None:
        self._frames.append(self._numbered(frame, ()))

    def contents(self, without: Path = ()) -> dict[str, object]:
        """The frames with a number for each value, which indexes the pieces under its path."""
        pieces = {
            "/".join(path): list(map(msgspec.Raw, texts))
            for path, texts in self._pieces.items()
            if not without or path[: len(without)] != without
        }
        return {"frames": self._frames, "pieces": pieces}

    def _numbered(self, value: object, path: Path) -> object:
        if isinstance(value, dict):
            return {key: self._numbered(part, (*path, key)) for key, part in value.items()}
        known, text = self._pieces[path], msgspec.json.encode(value)
        if text not in known:
            known[text] = len(known)
            self.size += len(text)
        return known[text]
