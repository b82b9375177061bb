"""A session as the server drives it: messages in pieces, queues and the budget."""

import asyncio
import gc
import json
import math
import threading
import weakref
import zlib
from itertools import count

import pytest

from aplab.app.hosts.panel.budget import Budget, Visit
from aplab.app.hosts.panel.conversation import Conversation
from aplab.app.hosts.panel.inbox import MOST_PIECES, PIECE
from aplab.app.hosts.panel.threads import ThreadScheduler
from aplab.app.model.feature import Feature
from aplab.app.model.jobs import Work
from aplab.app.model.setup import Setup, Source
from aplab.app.session import Session, page_features

PATIENCE = 60


class Browser:
    """The far end of a conversation."""

    def __init__(self, setup=None, scheduler=None, extra=()):
        self.updates, self.slots, self._numbers = asyncio.Queue(), {}, count(1)
        self.budget = Budget(math.inf)
        self.visit = Visit(self.budget)
        self.session = Session((*page_features(), *extra), setup, self.visit)
        self.conversation = Conversation(
            lambda: self.session,
            self.visit,
            self.updates.put_nowait,
            scheduler or ThreadScheduler(),
            lambda session: self.visit.settle(session.state, not self.conversation.inbox.is_empty),
        )

    def send(self, command, **arguments):
        number = next(self._numbers)
        text = json.dumps({"do": command, "arguments": arguments, "number": number})
        pieces = [text[start : start + PIECE] for start in range(0, len(text), PIECE)]
        for index, piece in enumerate(pieces):
            wrapped = {"piece": piece, "index": index, "pieces": len(pieces), "number": number}
            self.conversation.receive(json.dumps(wrapped) if len(pieces) > 1 else text)
        return number

    async def answer(self, number):
        while True:
            update = json.loads(zlib.decompress(await self.updates.get()))
            self.slots |= update.get("slots", {})
            if update.get("answered") == number:
                return update

    async def do(self, command, **arguments):
        return await self.answer(self.send(command, **arguments))


@pytest.fixture
def play():
    return lambda scenario: asyncio.run(asyncio.wait_for(scenario(), PATIENCE))


async def until(condition):
    while not condition():
        await asyncio.sleep(0.01)


def padded_table(size):
    return "# " + "x" * size + "\nname,x,y\nAda,0,0\nBo,1,0\nCy,5,5\n"


@pytest.mark.parametrize(
    "rubbish",
    [
        None,
        {"do": "dismiss"},
        "",
        "[" * 50_000,
        '{"do": 7}',
        '{"do": "dismiss", "number": 1e30}',
        '{"do": "dismiss", "number": 99999999999999999999999}',
        '{"do": "no_such_command"}',
        '{"do": "set_damping", "arguments": {"damping": NaN}}',
        '{"do": "select", "place": {"iteration": -1}}',
        '{"generation": 1, "positions": [99999999999999999999999]}',
        '{"piece": "x", "index": 3, "pieces": 4}',
        '{"piece": "not JSON", "index": 0, "pieces": 1}',
    ],
    ids=lambda value: str(value)[:40],
)
def test_rubbish_changes_nothing_and_the_session_goes_on(play, rubbish):
    async def scenario():
        browser = Browser()
        await browser.do("dismiss")
        browser.conversation.receive(rubbish)
        await browser.do("set_damping", damping=0.5)
        assert browser.session.state.setup == browser.session.state.home.with_settings(damping=0.5)

    play(scenario)


def test_a_long_message_arrives_in_pieces_and_its_claim_is_returned(play):
    async def scenario():
        browser = Browser()
        await browser.do("paste", text=padded_table(3 * PIECE))
        assert browser.session.state.dataset.names == ("Ada", "Bo", "Cy")
        assert browser.visit.claims["text"] == 0

    play(scenario)


def test_an_upload_without_room_is_refused_politely(play):
    async def scenario():
        browser = Browser()
        browser.budget.limit = browser.budget.used
        await browser.do("paste", text=padded_table(3 * PIECE))
        assert "no room" in browser.slots["notice"]
        await browser.do("set_damping", damping=0.5)  # ordinary commands still work
        assert browser.session.state.settings.damping == 0.5

    play(scenario)


def test_a_large_job_without_room_is_refused_politely(play):
    async def scenario():
        browser = Browser(Setup.of_example(Source("groups", 400)))
        await browser.do("halt", halted=True)
        browser.budget.limit = browser.budget.used
        await browser.do("save", what="matrices")
        while "no room" not in browser.slots["notice"]:
            await browser.answer(None)

    play(scenario)


def test_an_oversized_message_is_refused_at_its_first_piece(play):
    async def scenario():
        browser = Browser()
        browser.conversation.receive(
            json.dumps({"piece": "x", "pieces": MOST_PIECES + 1, "number": 9})
        )
        await browser.answer(9)
        assert "25 MB" in browser.slots["notice"]

    play(scenario)


def test_slow_uploads_hold_up_nobody_else(play, monkeypatch):
    may_finish = threading.Event()

    def handle(session, message, works=Session.handle):
        if message.do == "paste":
            may_finish.wait(PATIENCE)
        works(session, message)

    async def scenario():
        scheduler = ThreadScheduler()
        other, *uploaders = [Browser(scheduler=scheduler) for _ in range(13)]
        numbers = [browser.send("paste", text=padded_table(10_000)) for browser in uploaders]
        try:
            await other.do("set_damping", damping=0.5)
            assert all(browser.updates.empty() for browser in uploaders)
        finally:
            may_finish.set()
        await asyncio.gather(*map(Browser.answer, uploaders, numbers))

    monkeypatch.setattr(Session, "handle", handle)
    play(scenario)


def test_a_job_that_overruns_its_slice_holds_up_nobody_else(play):
    has_begun, may_finish = threading.Event(), threading.Event()

    def overrunning():
        has_begun.set()
        yield may_finish.wait(PATIENCE)

    async def scenario():
        scheduler, work = ThreadScheduler(), Work("slow", overrunning)
        feature = Feature(reconcile=lambda state: state.jobs.want("slow", work))
        slow, other = Browser(scheduler=scheduler, extra=[feature]), Browser(scheduler=scheduler)
        try:
            await slow.do("dismiss")
            await until(has_begun.is_set)
            await other.do("set_damping", damping=0.5)
            assert slow.session.state.jobs.get("slow").running
        finally:
            may_finish.set()

    play(scenario)


def test_a_command_overtakes_everyones_requests_for_later_frames(play):
    class Crowded(ThreadScheduler):
        async def wait_in_line(self, due):
            await asyncio.Future()

    async def scenario():
        browser = Browser(scheduler=Crowded())
        browser.session.state.run.advance()
        generation = (await browser.do("dismiss"))["outline"]["generation"]
        browser.conversation.receive(json.dumps({"generation": generation, "positions": [32, 35]}))
        await until(lambda: browser.conversation.inbox.is_empty)
        update = await browser.do("dismiss")
        assert update["frames"][0][0] == 32  # the overtaken request was not lost

    play(scenario)


def test_closing_stops_the_work_and_frees_the_run_without_the_collector(play):
    started, stopped = [], []

    def endless():
        try:
            while True:
                yield started.append(True)
        finally:
            stopped.append(True)

    async def scenario():
        busy = Feature(reconcile=lambda state: state.jobs.want("endless", Work(0, endless)))
        browser = Browser(Setup.of_example(Source("groups", 150)), extra=[busy])
        state = browser.session.state
        run, prepared = weakref.ref(state.run), weakref.ref(state.prepared)
        for tab in ("matrices", "data", "explore", "why"):
            await browser.do("open_tab", tab=tab)
            await browser.do("select", point=3)
        await until(lambda: started)
        del state, browser.session
        browser.conversation.close()
        await until(lambda: stopped and run() is None and prepared() is None)
        browser.send("dismiss")  # a late message is ignored
        assert browser.conversation.inbox.is_empty

    gc.disable()
    try:
        play(scenario)
    finally:
        gc.enable()
