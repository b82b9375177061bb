"""The session has two verbs, `handle` and `work`. Its host decides when to call them."""

import logging
from collections.abc import Iterator, Sequence
from time import monotonic

from aplab.app.features.controls.looking import resize
from aplab.app.model.feature import Feature
from aplab.app.model.host import Host
from aplab.app.model.jobs import Job
from aplab.app.model.prepared import is_small
from aplab.app.model.setup import Setup
from aplab.app.model.state import NotHere, Notice, State
from aplab.app.scene.markup import html, usual_html
from aplab.app.scene.stage import table

from .messages import Arrival, Message, checked, in_words
from .publisher import Publisher, Update

REPORT_EVERY = 0.12  # seconds between a job's progress reports
TURNS_PER_JOB = 4  # while there are frames to make, jobs get one turn in so many
NO_CENTRES = table(("x", "y", "size"), [])
NOT_SHOWN = Notice("That could not be shown, so the page went back one step.", True)

log = logging.getLogger("aplab")


class Session:
    def __init__(
        self, features: Sequence[Feature], home: Setup | None = None, host: Host | None = None
    ) -> None:
        self._features = features
        self._commands = {c.__name__: (c, f) for f in features for c in f.commands}
        self.state = State(home, host or Host(), [f.part() for f in features if f.part])
        self._publisher = Publisher(self.state)
        self._shown = self.state.setup, self.state.view  # the last that could be published
        self._has_news = True  # the page may no longer show the state
        self._is_stuck = False
        self._answered = self._turns = 0
        self._reported = 0.0

    @property
    def lead(self) -> int:
        """How urgent the work is: the iterations that can be played without it. 0 is at once."""
        return 0 if self._has_news else self._publisher.lead

    @property
    def is_busy(self) -> bool:
        """Has `work` anything to do?"""
        has_work = self._has_news or self._publisher.is_busy or bool(self._jobs())
        return has_work and not self._is_stuck

    @property
    def is_brief(self) -> bool:
        """Will `work` keep to its deadline? Jobs, lessons and the other tabs may overrun it."""
        state = self.state
        is_plain = not self._has_news or (state.view.tab == "why" and not state.aside)
        return is_plain and is_small(state.dataset) and not self._jobs()

    def handle(self, message: Message) -> None:
        """Carry out a command, or leave a notice that says why not. `work` gives the answer."""
        state = self.state
        if message.place and message.jumps == state.jumps:
            state.place = message.place
        if not message.do:
            if message.paused:
                self._publisher.preparing = state.run.bookmarking(state.place)
            return self._publisher.want(message.generation, message.positions)
        self.notice_change()
        self._publisher.foreseen = message.positions
        self._answered = message.number or self._answered
        state.notice = state.notice if message.do in ("resize", "release") else None
        state.kept, state.is_dragging = message.kept, message.held
        try:
            self._perform(message)
        except NotHere as wanted:
            keys = [*message.kept, *wanted.args]
            state.tell("fetch", {"keys": keys, "do": message.do, "arguments": message.arguments})
        except MemoryError:
            state.notice = Notice("There is not enough memory for that. Use fewer points.", True)
        except ValueError as error:
            state.notice = Notice(in_words(error), is_error=True)
        except Exception:
            log.exception("The command %.40r failed", message.do)
            state.notice = Notice("That did not work, and nothing was changed.", True)
        state.kept = {}

    def work(self, deadline: float) -> Update:
        """Compute until about the deadline, and give whatever the browser does not have yet."""
        receipt: Update = {"answered": self._answered} if self._answered else {}
        self._answered = 0
        for is_retry in (False, True):
            try:
                if is_retry:
                    self._go_back()
                update = self._work(deadline)
            except Exception:
                log.exception("An update failed")
            else:
                self._shown = self.state.setup, self.state.view
                return update | receipt
        self._is_stuck = True  # so wait for the visitor, rather than fail in a loop
        return {"slots": {"notice": html("notice", notice=NOT_SHOWN)}} | receipt

    def notice_change(self) -> None:
        """For a host that has changed the state itself."""
        self._has_news, self._is_stuck = True, False

    def render(self) -> dict[str, object]:
        """All that does not change from frame to frame."""
        page: dict[str, object] = {"panel": usual_html("hidden_tab"), "centres": NO_CENTRES}
        for feature in self._present():
            page |= feature.render(self.state) if feature.render else {}
            if feature.tab and feature.tab[0] == self.state.view.tab:
                page["panel"] = feature.tab[1](self.state)
        return page

    def _jobs(self) -> list[Job]:
        """They wait during a drag, whose next move would make them stale."""
        return [] if self.state.is_dragging else self.state.jobs.running()

    def _present(self) -> Iterator[Feature]:
        return (f for f in self._features if not (f.reveals_results and self.state.view.concealed))

    def _perform(self, message: Message) -> None:
        if message.do == "arrive":
            return self._arrive(Arrival(**message.arguments))
        if message.do not in self._commands:
            raise ValueError("This page asked for something unknown. Reload it.")
        command, feature = self._commands[message.do]
        if feature not in self._present():
            raise ValueError("That would give away the answer to the open question.")
        checked(command)(self.state, **message.arguments)

    def _arrive(self, arrival: Arrival) -> None:
        """A new player has nothing of what was sent before."""
        self._publisher.start_afresh()
        resize(self.state, arrival.width, arrival.height)
        self.state.go_to(self.state.place)
        for feature in self._features:
            if feature.arrive:
                feature.arrive(self.state, arrival.stored)

    def _work(self, deadline: float) -> Update:
        state, publisher = self.state, self._publisher
        self._turns += 1
        jobs = [] if self._has_news or publisher.owes_picture else self._jobs()
        if jobs and not (publisher.is_busy and self._turns % TURNS_PER_JOB):
            job = jobs[self._turns // TURNS_PER_JOB % len(jobs)]
            job.work(deadline)
            if job.running and monotonic() < self._reported + REPORT_EVERY:
                return {}
            self._has_news = True
        elif publisher.is_computing and not publisher.has_viewer_waiting:
            state.run.advance(deadline)
            self._has_news = True
        update = Update()
        if self._has_news:
            self._reconcile()
            update = publisher.changes(self.render())
            self._has_news, self._reported = False, monotonic()
        return update | publisher.frames(deadline)

    def _reconcile(self) -> None:
        for feature in self._present():
            if feature.reconcile:
                feature.reconcile(self.state)
        self.state.jobs.drop_unwanted()

    def _go_back(self) -> None:
        self._publisher.start_afresh()  # it believes that the browser has the update that failed
        self.state.outbox.clear()
        self.state.apply(*self._shown)
        self.state.notice, self._has_news = NOT_SHOWN, True
