"""Most of a frame is as it was in the last one, and need not be worked out again."""

from collections.abc import Callable, Hashable
from functools import wraps
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    from .moment import Moment

Drawing = TypeVar("Drawing", bound=Callable[..., Any])

choices, leaders, exemplars = map(attrgetter, ("choices_key", "leaders_key", "exemplars_key"))


def steady(depends_on: Callable[["Moment"], Hashable]) -> Callable[[Drawing], Drawing]:
    """For a function of a moment whose result changes only with this and its other arguments."""

    def decorate(draw: Drawing) -> Drawing:
        @wraps(draw)
        def recall(moment: "Moment", *details: object) -> object:
            key, last = (depends_on(moment), details), moment.stage.last_drawn.get(draw)
            if not last or last[0] != key:
                last = moment.stage.last_drawn[draw] = key, draw(moment, *details)
            return last[1]

        return cast(Drawing, recall)

    return decorate
