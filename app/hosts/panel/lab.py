"""The visualizer as a Panel component with parameters, for a notebook or an app of your own."""

import math
from typing import Any

import panel as pn
import param
from cachetools import TTLCache
from panel.custom import PyComponent

from aplab.app.hosts.handout import writing_handout
from aplab.app.model.setup import MAX_DAMPING, Setup
from aplab.app.model.view import Phase, Place
from aplab.app.session import Session, page_features
from aplab.engine import AffinityPropagation

from .conversation import Conversation, Scheduler
from .view import LabView

LINKED = ["preference", "damping", "iteration"]
ECHO_SECONDS = 1


class Lab(PyComponent):
    """Setting a parameter changes the page, and using the page changes the parameters."""

    preference = param.Number(None, doc="The shared one. Set None to follow the median.")
    damping = param.Number(0.7, bounds=(0, MAX_DAMPING), step=0.05)
    iteration = param.Integer(0, bounds=(0, None), doc="Stops at the end of the run.")
    status = param.String(constant=True)
    exemplars = param.List(item_type=int, constant=True, doc="Their indices.")

    def __init__(self, setup: Setup, **params: Any) -> None:
        super().__init__(**params)
        features = page_features(write_handout=writing_handout, has_address=False)
        session = self.session = Session(features, setup)
        self._view = LabView(margin=0)
        self._conversation = Conversation(
            lambda: session, session.state.host, self._view.send, Scheduler(), self._follow
        )
        self._view.on_msg(lambda event: self._conversation.receive(event.data))
        if pn.state.curdoc and pn.state.curdoc.session_context:
            pn.state.on_session_destroyed(lambda _: self._conversation.close())
        self._reported: dict[str, object] = {}
        self._recent: TTLCache[tuple[str, object], None] = TTLCache(200, ECHO_SECONDS)
        self._follow(session)
        scale = session.state.prepared.scale  # the ends of a slider made with `from_param`
        self.param.preference.softbounds = (scale.low, scale.high)
        self.param.watch(self._lead, LINKED)

    def __panel__(self) -> LabView:
        return self._view

    @property
    def engine(self) -> AffinityPropagation:
        """The run at the cursor, yours to move. It is halfway in the Responsibility phase."""
        with self._conversation.lock:
            state = self.session.state
            ap, iteration = state.run.twin(), state.run.iteration_at(state.place)
            if iteration and state.place.phase is Phase.RESPONSIBILITY:
                return ap.seek(iteration - 1).half_step()
            return ap.seek(iteration)

    def _lead(self, *events: param.parameterized.Event) -> None:
        state = self.session.state
        asked = {e.name: e.new for e in events if e.new != self._reported[e.name]}
        if not asked:
            return
        if pn.state.curdoc and not pn.state.curdoc.session_context:
            # A notebook's widgets send back what they are set to, by when the page has moved on.
            asked = {name: new for name, new in asked.items() if (name, new) not in self._recent}
        with self._conversation.lock:
            try:
                iteration = asked.pop("iteration", None)
                state.apply(state.setup.with_settings(**asked))
                if iteration is not None:
                    state.go_to(Place(iteration=iteration, phase=state.place.phase))
                self.session.notice_change()
                run, place = state.run, state.place
                while not run.finished and (place.at_end or run.last < place.iteration):
                    run.advance(-math.inf)
            finally:
                self._reported = {name: getattr(self, name) for name in self._reported}
                self._follow(self.session)
        self._conversation.wake()

    def _follow(self, session: Session) -> None:
        with self._conversation.lock:
            run, place, view = session.state.run, session.state.place, session.state.view
            iteration = run.iteration_at(place)
            if not run.finished and (place.at_end or place.iteration > run.last):
                return  # the page is waiting too
            decided = run.decided(iteration, place.phase, view)
            shown: dict[str, object] = {
                "preference": run.preference,
                "damping": run.settings.damping,
                "iteration": iteration,
                "status": str(run.status(iteration, decided)),
                "exemplars": run.clustering(decided).exemplars.tolist(),
            }
            # Only what is new, or a value that another thread is just setting would be put back.
            news = {name: now for name, now in shown.items() if now != self._reported.get(name)}
            self._reported = shown
            self._recent.update({(name, shown[name]): None for name in LINKED})
            if news:
                with param.edit_constant(self):
                    self.param.update(news)
