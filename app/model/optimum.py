"""The best possible exemplars of a run's problem, for every feature that quotes them."""

from functools import partial

from aplab.engine.optimum import optimum

from .host import Host
from .jobs import Work
from .run import Run

SOLVER_SECONDS = 5.0


def finding_optimum(run: Run, host: Host) -> Work:
    solve = partial(optimum, run.problem, time_limit=SOLVER_SECONDS)
    key = ("optimum", run.prepared.id, run.preference)
    return Work(key, partial(host.solving, solve), run.prepared.results)
