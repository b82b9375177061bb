"""Most of a frame is as it was in the last one, and need not be worked out again."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar, cast

if TYPE_CHECKING:
    from .moment import Moment

Details, Part = ParamSpec("Details"), TypeVar("Part")
Drawing = Callable[Concatenate["Moment", Details], Part]


def steady(
    depends_on: Callable[["Moment"], Hashable],
) -> Callable[[Drawing[Details, Part]], Drawing[Details, Part]]:
    """For a function of a moment whose result changes only with this and its other arguments."""

    def decorate(draw: Drawing[Details, Part]) -> Drawing[Details, Part]:
        @wraps(draw)
        def recall(moment: "Moment", /, *details: Details.args, **named: Details.kwargs) -> Part:
            key, last = (depends_on(moment), details, named), moment.stage.last_drawn
            if draw not in last or last[draw][0] != key:
                last[draw] = key, draw(moment, *details, **named)
            return cast(Part, last[draw][1])

        return recall

    return decorate


def choices(moment: "Moment") -> Hashable:
    history = moment.run.history
    is_over = moment.decided == history.end
    return history.records[moment.decided].choices.tobytes(), is_over, moment.shows_messages


def exemplars(moment: "Moment") -> Hashable:
    return moment.clustering.exemplars.tobytes()
