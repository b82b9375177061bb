"""The words on the stage: names, roles, the leading rings' shares and the selected numbers."""

from copy import copy

import numpy as np

from aplab.engine.arrays import Floats

from .arrows import Arrows
from .moment import Moment
from .palette import AVAILABILITY, INK, RESPONSIBILITY_TEXT
from .placing import TEXT_SIZE, Need, Placing, Spot
from .roles import Role
from .stage import LEGIBLE, Columns, encoded, table
from .steady import exemplars, steady

NAMED_BESIDE_UP_TO = 40
FEW_EXEMPLARS, MOST_NAMED_EXEMPLARS = 10, 60
MOST_SHARES, SHARE_WORTH_SAYING = 4, 0.5
TEXT_COLUMNS = ("x", "y", "text", "colour", "font")

TextRow = tuple[float, float, str, str, float]


def lettering(moment: Moment, roles: dict[int, Role], arrows: Arrows) -> dict[str, Columns]:
    xy, reach, ways = moment.stage.xy, moment.reach, arrows.routes
    tags: list[tuple[Need, str, str]] = []
    in_words = moment.view.tab == "lessons"  # no arithmetic is in sight to explain a number

    def tag(spot: list[float], gap: float, text: str, colour: str, is_essential: bool) -> None:
        letters = len(text) + len(text) % 2  # so that one digit more seldom moves it
        tags.append((Need((spot[0], spot[1]), gap, letters, is_essential), text, colour))

    for row, middle in ways.selected:
        is_r, value = row < ways.r.stop, arrows.values[row]
        text = f"r = {value}{': no vote' * value.startswith('−')}" if is_r else f"a = {value}"
        if in_words:
            text = "no " * value.startswith("−") + "vote" if is_r else "reply"
        tag(middle, 6, text, RESPONSIBILITY_TEXT if is_r else AVAILABILITY, True)
    for i, role in roles.items():
        if role.tag and not (in_words and role.tag.startswith("+")):
            tag(xy[i].tolist(), reach.item(i) + 4, *role)
    for k in moment.contenders[:MOST_SHARES].tolist() if not roles else ():
        if moment.shows_messages and moment.backing[k] >= SHARE_WORTH_SAYING:
            tag(xy[k].tolist(), reach.item(k) + 2, moment.percentage(k), INK, False)
    tags.sort(key=lambda tag: not tag[0].is_essential)

    singled_out = [i for i, role in roles.items() if role.is_essential and moment.explanation]
    inside, beside, placing = _names(moment, singled_out, ways.selected_curves)
    heeds_arrows = tags and (roles or len(xy) <= NAMED_BESIDE_UP_TO)
    bold = ways.bold_curves if heeds_arrows else b""
    places = _placed(moment, placing, bold, [tag[0] for tag in tags])
    if not roles and None in places:  # a share is no use without those that beat it
        places = places[: places.index(None)]
    placed = zip(places, tags, strict=False)
    beside = beside + [(*at, text, colour, TEXT_SIZE) for at, (_, text, colour) in placed if at]
    return {"labels": inside, "tags": table(TEXT_COLUMNS, beside)}


@steady(exemplars)
def _placed(moment: Moment, names: Placing, curves: bytes, needs: list[Need]) -> list[Spot | None]:
    placing = copy(names)
    placing.avoid_curves(curves)
    return [placing.beside(need) for need in needs]


# Names heed only the points and the selection, so that they hold still while arrows change.
@steady(exemplars)
def _names(
    moment: Moment, singled_out: list[int], selected: bytes
) -> tuple[Columns, list[TextRow], Placing]:
    """Short names go inside the markers, long ones beside. In a crowd, only those that matter."""
    names, radius, xy = moment.names, moment.stage.radius, moment.stage.xy
    leading = moment.clustering.exemplars.tolist()
    leading = leading if len(leading) <= MOST_NAMED_EXEMPLARS else []
    is_short = max(map(len, names)) <= 2 and moment.run.dataset.look != "images"
    everyone = radius >= LEGIBLE if is_short else len(names) <= NAMED_BESIDE_UP_TO
    placing = Placing(moment.stage)
    if len(xy) <= 300:  # a denser crowd has no gaps to find
        placing.avoid(xy, 0.85 * moment.reach)
    placing.avoid_curves(selected, weight=10)
    if everyone and not is_short:
        placing.avoid_curves(_likely_arrows(xy), weight=0.04)
    named = list(dict.fromkeys([*singled_out, *leading, *range(len(names) * everyone)]))
    size = max(10.5, radius * 1.2)
    lettered = _uncovered(moment, named if everyone else leading, size) if is_short else []
    fonts = [0, round(size, 1), round(size / 2**0.25, 1)]  # by the number of letters
    inside = [
        (x, y - 0.5, names[i], "white", fonts[len(names[i])])
        for i, (x, y) in zip(lettered, xy[lettered].round(1).tolist(), strict=True)
    ]
    beside: list[TextRow] = []
    colours = {} if moment.view.shown_classes(moment.run.dataset) else moment.colours
    for i in [i for i in named if i not in lettered]:
        is_essential = i in singled_out or (i in leading and len(leading) <= FEW_EXEMPLARS)
        text = f"◆ {names[i]}" if everyone and i in moment.colours else names[i]
        need = Need(tuple(xy[i].tolist()), moment.reach.item(i) + 3, len(text), is_essential)
        if at := placing.beside(need):
            beside.append((*at, text, colours.get(i, INK), TEXT_SIZE))
    return encoded(table(TEXT_COLUMNS, inside)), beside, placing


def _likely_arrows(xy: Floats) -> bytes:
    """Straight curves from each point to its two nearest."""
    nearest = np.linalg.norm(xy[:, None] - xy, axis=2).argsort()[:, 1:3]
    starts, ends = xy.repeat(nearest.shape[1], axis=0), xy[nearest.ravel()]
    return np.stack([starts, (starts + ends) / 2, ends], axis=1).tobytes()


def _uncovered(moment: Moment, points: list[int], size: float) -> list[int]:
    """Of points that overlap, the one drawn last: an exemplar, or else the later."""
    order = np.array(sorted(points), dtype=int)
    spots = moment.stage.spots[order]
    height = order + len(moment.names) * (moment.leaders[order] == order)
    is_covered = (np.abs(spots[:, None] - spots) < size) & (height[:, None] < height)
    uncovered: list[int] = order[~is_covered.any(axis=1)].tolist()
    return uncovered
