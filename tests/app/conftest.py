import math
from collections import defaultdict

import msgspec
import pytest

from aplab.app.features.lessons.study import Study, restore, save
from aplab.app.hosts.handout import writing_handout
from aplab.app.model.view import Phase
from aplab.app.scene.frames import Frames, as_json, position_of
from aplab.app.session import Message, Session, page_features


class Visitor:
    """One session, driven without a browser or a clock."""

    def __init__(self, setup=None, host=None, **options):
        self.session = Session(page_features(write_handout=writing_handout, **options), setup, host)
        self.state, self.page, self.events = self.session.state, defaultdict(str), []
        self.state.run.advance()

    def do(self, command, /, **arguments):
        """Returns the error shown, if any."""
        self.session.handle(Message(do=command, arguments=arguments))
        self.state.run.advance()
        notice = self.state.notice
        return notice.text if notice and notice.is_error else None

    def turn(self):
        update = msgspec.json.decode(as_json(self.session.work(math.inf)))
        self.events += update.get("events", [])
        self.page |= update.get("slots", {}) | update
        return update

    def refresh(self):
        """Bring the page up to date with a state that the test may have changed directly."""
        self.session.notice_change()
        self.turn()

    def slots(self):
        """The page's HTML once every job has finished."""
        self.refresh()
        while self.session.is_busy:
            self.turn()
        return defaultdict(str, {name: str(self.page[name]) for name in self.session.render()})

    def told(self, event):
        """The details of each such event since the last time."""
        self.slots()
        events, self.events = self.events, []
        return [details for name, details in events if name == event]

    def frame(self, iteration=None, phase=Phase.DECISION):
        run = self.state.run
        position = position_of(run.last if iteration is None else iteration, phase)
        return msgspec.json.decode(Frames(run, self.state.view).packed(position))

    def open_card(self, key, card, variation=0):
        edition = getattr(self.state.part(Study).library.lessons.get(key), "edition", 0)
        where = {"key": key, "card": card, "variation": variation, "edition": edition}
        restore(self.state, {"lesson": where})

    @property
    def card(self):
        where = save(self.state).get("lesson")
        return where and (where["key"], where["card"], where["variation"])


@pytest.fixture
def new_visitor():
    return Visitor


@pytest.fixture
def visitor():
    return Visitor()
