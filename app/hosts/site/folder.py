"""Writes a command's files into a folder, touching only those that it wrote there before."""

from hashlib import sha256
from pathlib import Path

import msgspec

RECORD = "aplab-{}.json"  # the name and digest of every file that was written


def write(folder: Path, files: dict[str, bytes], command: str = "site") -> None:
    """In the order given, so that the page can come after all that it needs."""
    ours = _unchanged_files(folder, command)
    for name, content in files.items():
        path = folder / name
        if name not in ours and (
            path.is_symlink() or _digest_of(path) not in ("", digest(content))
        ):
            raise _in_the_way(path, command)
    written = {name: digest(content) for name, content in files.items()}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)
        for name in ours - files.keys():
            (folder / name).unlink()
        (folder / RECORD.format(command)).write_bytes(msgspec.json.encode(written))
    except OSError as error:
        raise OSError(f"Cannot write {error.filename or folder}: {error.strerror}.") from None


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


def _unchanged_files(folder: Path, command: str) -> set[str]:
    if not (record := folder / RECORD.format(command)).exists():
        return set()
    try:
        written = msgspec.json.decode(record.read_bytes(), type=dict[str, str])
    except msgspec.DecodeError:
        raise _in_the_way(record, command) from None
    present = (path for path in folder.iterdir() if path.name in written and not path.is_symlink())
    return {path.name for path in present if _digest_of(path) == written[path.name]}


def _digest_of(path: Path) -> str:
    return digest(path.read_bytes()) if path.exists() else ""


def _in_the_way(path: Path, command: str) -> ValueError:
    return ValueError(
        f"{path} is not as `aplab {command}` wrote it, so nothing was changed. "
        "Move it away, or choose another folder with -o."
    )
