"""A grid of runs over preference and damping, which all who look at it fill in together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from aplab.app.data.scoring import silhouette_of
from aplab.app.data.settings import Settings, Similarities
from aplab.app.model.jobs import Work
from aplab.app.model.prepared import PreparedData
from aplab.app.model.state import State
from aplab.engine import Problem
from aplab.engine.decision import from_exemplars
from aplab.engine.notation import counted, significant
from aplab.engine.sweep import Outcome, sweeping


class Survey:
    """It keeps outcomes but no matrices, so it is small enough to cache freely."""

    def __init__(
        self, data: PreparedData, columns: int, dampings: Sequence[float], settings: Settings
    ) -> None:
        self.data_id, self.points, self._settings = data.id, len(data.dataset), settings
        self.preferences, self.dampings = data.scale.spread(columns), dampings
        self.silhouettes: dict[tuple[int, ...], float | None] = {}  # by the exemplars
        self.cells = [(p, damping) for damping, p in product(dampings, self.preferences)]
        self.outcomes: list[Outcome | None] = [None] * len(self.cells)
        self.finished = 0
        # Runs near the median are the quickest, so on large data they should come first.
        middle = data.scale.fraction(data.scale.median) * columns
        self._order = sorted(
            range(len(self.cells)), key=lambda at: (at // columns, abs(at % columns - middle))
        )

    @property
    def is_complete(self) -> bool:
        return self.finished == len(self.cells)

    def work(self, data: PreparedData) -> Work:
        return Work(self, partial(self._filling, data.similarities), data.results)

    def _filling(self, similarities: Similarities) -> Iterator[None]:
        # What it takes to forbid a point depends on the shared preference, so cells may differ.
        alike: defaultdict[bytes, list[int]] = defaultdict(list)
        for cell in self._order:
            if self.outcomes[cell] is None:
                fixed = similarities.fixed_preferences(self.cells[cell][0])
                alike[b"" if fixed is None else fixed.tobytes()].append(cell)
        options = self._settings.stopping
        for cells in alike.values():
            settings = [self.cells[cell] for cell in cells]
            fixed = similarities.fixed_preferences(settings[0][0])
            for ended in sweeping(similarities.matrix, settings, fixed=fixed, **options):
                for index, outcome in ended:
                    self._score(similarities, outcome)
                    self.outcomes[cells[index]] = outcome
                self.finished = sum(map(bool, self.outcomes))
                yield None

    def _score(self, similarities: Similarities, outcome: Outcome) -> None:
        is_charted = len(self.dampings) == 1 and outcome.converged
        if is_charted and outcome.exemplars not in self.silhouettes:
            labels = from_exemplars(Problem.of(similarities.matrix), outcome.exemplars).labels
            score = silhouette_of(similarities, self._settings, labels)
            self.silhouettes[outcome.exemplars] = score

    def describe(self, cell: int) -> str:
        (preference, damping), outcome = self.cells[cell], self.outcomes[cell]
        where = f"Preference {significant(preference, 10)}, damping {significant(damping, 6)}"
        if outcome is None:
            return where
        iterations = counted(outcome.iterations, "iteration")
        if outcome.converged:
            return f"{where}\n{counted(len(outcome.exemplars), 'cluster')} after {iterations}"
        return f"{where}\nStill {ending(outcome)} after {iterations}"


def ending(outcome: Outcome | None) -> str:
    """One word, which is also the class that styles the cell."""
    if outcome is None:
        return "pending"
    return "settled" if outcome.converged else "oscillating" if outcome.oscillating else "unsettled"


def survey_of(state: State, columns: int, dampings: tuple[float, ...]) -> Survey:
    data, settings = state.prepared, state.settings
    key = ("survey", columns, dampings, *settings.stopping.values())
    return data.results.get_or_make(key, lambda: Survey(data, columns, dampings, settings))
