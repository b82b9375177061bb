"""Most of a frame is as it was in the last one, and need not be worked out again."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    from .moment import Moment

Drawing = TypeVar("Drawing", bound=Callable[..., Any])


def steady(depends_on: Callable[["Moment"], Hashable]) -> Callable[[Drawing], Drawing]:
    """For a function of a moment whose result changes only with this and its other arguments."""

    def decorate(draw: Drawing) -> Drawing:
        @wraps(draw)
        def recall(moment: "Moment", *details: object) -> object:
            key, last = (depends_on(moment), details), moment.stage.last_drawn
            if draw not in last or last[draw][0] != key:
                last[draw] = key, draw(moment, *details)
            return last[draw][1]

        return cast(Drawing, recall)

    return decorate


def choices(moment: "Moment") -> Hashable:
    history = moment.run.history
    is_over = moment.decided == history.end
    return history.records[moment.decided].choices.tobytes(), is_over, moment.shows_messages


def exemplars(moment: "Moment") -> Hashable:
    return moment.clustering.exemplars.tobytes()
