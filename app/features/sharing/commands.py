"""Commands that hand the view to someone else, and open what someone else has handed over."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Base64Bytes, Field

from aplab.app.model.downloads import prepare
from aplab.app.model.state import State

from .dialog import dialog
from .links import KEPT, read_link
from .recalling import take_up_data, take_up_history
from .scenario_files import read_scenario, write_scenario
from .scenes import SharedView, cursor_of, opening, restore
from .visit import Sharing


def share(state: State, /, address: Annotated[str, Field(max_length=2000)]) -> None:
    state.tell("share", dialog(state, address))


def open_link(state: State, /, link: str, kept: str = "") -> None:
    if not link:
        return
    with opening("link"):
        scenario = read_link(link, kept, state.host)
        restore(state, scenario)
    state.part(Sharing).kept |= {data.id for data in scenario.data if KEPT + data.id in link}


def arrive(state: State, stored: Mapping[str, str]) -> None:
    take_up_data(state, stored)
    try:
        open_link(state, stored.get("link", ""), stored.get("kept", ""))
    except ValueError:
        state.tell("link-refused", None)
        raise
    finally:
        take_up_history(state, stored)


def open_scenario(state: State, /, filename: str, content: Base64Bytes) -> None:
    with opening("file"):
        restore(state, read_scenario(content, state.host))


def save_scenario(state: State, /) -> None:
    view, cursor, host = SharedView.of(state).for_others(), cursor_of(state.place), state.host
    prepare(state, lambda: iter([write_scenario(view, cursor, host)]))
