"""Handing a file to the visitor."""

from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .jobs import Work
from .state import Notice, State

File = tuple[str, bytes]  # its name and content


@dataclass
class Download:
    work: Work | None = None


def prepare(state: State, steps: Callable[[], Iterator[File | None]]) -> None:
    """Write a file in the background. The last step yields it."""
    download = state.part(Download)
    if download.work:
        raise ValueError("Another file is still being prepared. Wait for it, or cancel it.")
    download.work = Work(object(), steps)


def cancel_download(state: State, /) -> None:
    state.part(Download).work = None


def deliver(state: State) -> None:
    work = state.part(Download).work
    if work is None or (job := state.jobs.want("download", work)).running:
        return
    cancel_download(state)
    state.jobs.drop("download")
    if job.error:
        state.notice = Notice(job.error, is_error=True)
    else:
        filename, content = job.latest
        state.tell("download", {"filename": filename, "content": b64encode(content).decode()})
