"""Drives one session from an event loop: messages first, then awaited work, then the rest."""

import asyncio
from collections.abc import Callable
from functools import partial
from heapq import heappop, heappush
from threading import RLock
from time import monotonic
from typing import Literal, TypeVar

import panel as pn
from isal import isal_zlib

from aplab.app.model.host import Host
from aplab.app.scene.frames import as_json
from aplab.app.session import Session, Update
from aplab.app.session.publisher import MANY_POINTS, PERIOD

from .inbox import Inbox

Result = TypeVar("Result")
Weight = Literal["brief", "small", "large", "file"]

SLICE = 0.025  # seconds of work between chances to take a message
TICKS = 24  # of the event loop between slices: a message takes many to pass through Panel
SHORT_MESSAGE = 8000  # characters; a longer one carries data
REREADING = ("reread", "use_column")


class Scheduler:
    """Does everything on the event loop, as Panel does."""

    def __init__(self) -> None:
        self._line: list[tuple[float, int, asyncio.Future[None]]] = []
        self._usher: asyncio.Task[None] | None = None

    async def run(self, work: Callable[[], Result], weight: Weight) -> Result:
        return work()

    async def wait_in_line(self, due: float) -> None:
        """Whoever will be kept waiting soonest goes first."""
        turn = asyncio.Future[None]()
        heappush(self._line, (due, id(turn), turn))
        if self._usher is None or self._usher.done():
            self._usher = asyncio.create_task(self._give_turns())
        await turn

    async def _give_turns(self) -> None:
        given = 0.0
        while self._line:
            for tick in range(TICKS):  # a short turn has held up less, and is owed fewer
                await asyncio.sleep(0)
                if tick > TICKS * (monotonic() - given) / SLICE:
                    break
            given = monotonic()
            if not (turn := heappop(self._line)[2]).cancelled():
                turn.set_result(None)


class Conversation:
    def __init__(
        self,
        begin: Callable[[], Session],
        host: Host,
        send: Callable[[bytes], None],
        scheduler: Scheduler,
        after_turn: Callable[[Session], None],
    ) -> None:
        self.inbox, self.lock = Inbox(host), RLock()  # a notebook may use several threads
        self._send, self._scheduler, self._after_turn = send, scheduler, after_turn
        self._begin: Callable[[], Session] | None = begin
        self._interrupt: Callable[[], object] = lambda: None
        self._waiting: asyncio.Future[None] | None = None
        self._is_closed = False

    def receive(self, text: object) -> None:
        if isinstance(text, str) and not self._is_closed:
            self.inbox.put(text)
            if begin := self._begin:
                self._begin = None
                pn.state.execute(partial(self._converse, begin), schedule=False)
            self.wake()

    def wake(self) -> None:
        """There may be something new to do."""
        self._interrupt()

    def close(self) -> None:
        """The session is let go as soon as the slice in hand is over."""
        self._is_closed, self._begin = True, None
        self.wake()

    async def _converse(self, begin: Callable[[], Session]) -> None:
        loop = asyncio.get_running_loop()
        self._interrupt = partial(loop.call_soon_threadsafe, self._stop_waiting)
        try:
            session = await self._scheduler.run(begin, "small")
        except ValueError:
            return self._send(packed({"events": [("full", None)]}))
        while not self._is_closed:
            weight: Weight = "large" if len(session.state.dataset) > MANY_POINTS else "small"
            if self.inbox.waiting:
                message, length = self.inbox.waiting.popleft()
                weight = "file" if length > SHORT_MESSAGE or message.do in REREADING else weight
                if not message.do:  # only the cursor and the wanted frames are noted
                    with self.lock:
                        session.handle(message)
                else:
                    await self._run(partial(session.handle, message), weight)
                del message
            elif await self._may_work(session):
                weight = "brief" if session.is_brief else weight
                reply = await self._run(partial(_reply, session), weight)
                if reply and not self._is_closed:
                    self._send(reply)
            else:
                continue
            if not self._is_closed:
                self._after_turn(session)

    async def _may_work(self, session: Session) -> bool:
        """Wait for this session's turn. False if a message came first."""
        if session.is_busy and not session.lead:
            await asyncio.sleep(0)
            return not self.inbox.waiting
        due = monotonic() + PERIOD * session.lead
        turn = self._scheduler.wait_in_line(due) if session.is_busy else asyncio.Future()
        self._waiting = asyncio.ensure_future(turn)
        await asyncio.wait([self._waiting])
        return not self._waiting.cancelled()

    def _stop_waiting(self) -> None:
        if self._waiting:
            self._waiting.cancel()

    async def _run(self, work: Callable[[], Result], weight: Weight) -> Result:
        def alone() -> Result:
            with self.lock:
                return work()

        return await self._scheduler.run(alone, weight)


def _reply(session: Session) -> bytes | None:
    update = session.work(monotonic() + SLICE)
    return packed(update) if update else None


def packed(update: Update) -> bytes:
    """In zlib's format, six times as quickly as zlib."""
    return isal_zlib.compress(as_json(update), 1)
