"""Integer programs, and who solves them: HiGHS, by default the copy inside SciPy."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import NamedTuple

from aplab.engine.arrays import Floats, Indices


class Program(NamedTuple):
    """Minimise cost·x, with 0 ≤ x ≤ 1 and lower ≤ Ax ≤ upper."""

    cost: Floats
    integrality: Indices  # 1 where x must be a whole number
    values: Floats  # A, as compressed sparse rows
    columns: Indices
    starts: Indices
    lower: Floats
    upper: Floats


class Solution(NamedTuple):
    x: Floats | None  # None if time ran out before any was found
    is_optimal: bool
    gap: float  # how much better a solution might still be, relatively


def with_scipy(program: Program, time_limit: float) -> Solution:
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import csr_array

    A = csr_array((program.values, program.columns, program.starts), dtype=float)
    result = milp(
        program.cost,
        constraints=LinearConstraint(A, program.lower, program.upper),
        integrality=program.integrality,
        bounds=Bounds(0, 1),
        options={"time_limit": time_limit, "mip_rel_gap": 0.0},
    )
    return Solution(result.x, result.status == 0, result.mip_gap or 0.0)


# A browser has no SciPy, so the static site sets its own.
solver: ContextVar[Callable[[Program, float], Solution]] = ContextVar("solver", default=with_scipy)
