"""What the page shows of the lessons."""

from functools import partial

from aplab.app.model.recorded import bare_similarities
from aplab.app.model.state import State
from aplab.app.model.view import View
from aplab.app.scene.markup import html

from .exercise import Exercise
from .format import NumberQuestion, PointQuestion
from .prose import inline, paragraphs
from .study import Attempt, Study, open_attempt


def tab(state: State) -> str:
    study, attempt = state.part(Study), open_attempt(state)
    return html(
        "lesson_list",
        lessons=study.library.lessons,
        bookmarks=study.progress.lessons,
        open_key=attempt and attempt.key,
    )


def render(state: State) -> dict[str, str]:
    study, attempt = state.part(Study), open_attempt(state)
    shown = {"aside": _card(state, attempt)} if attempt else {}
    if attempt and attempt.exercise.card.editor:
        shown |= _workbench(state, attempt)
    if study.has_arrived and not study.progress.is_blank:
        shown["progress"] = study.progress.model_dump_json()
    elif study.has_arrived and state.view.selection is None:
        shown["offer"] = html("lesson_offer")
    return shown


def _workbench(state: State, attempt: Attempt) -> dict[str, str]:
    run, has_sandbox = attempt.exercise.probe.run, state.host.has_sandbox
    problem = {"S": bare_similarities(run).tolist(), "damping": run.settings.damping}
    return {
        "editor": html("lesson_editor", has_sandbox=has_sandbox),
        "report": html("lesson_report", has_sandbox=has_sandbox, attempt=attempt, problem=problem),
        "whose": html("lesson_whose", attempt=attempt, is_own=state.run is attempt.own_run),
    }


def _card(state: State, attempt: Attempt) -> str:
    exercise, keys = attempt.exercise, list(state.part(Study).library.lessons)
    ask, is_concealed = exercise.card.ask, state.view.concealed
    is_open = ask is not None and not attempt.is_answered
    differences = exercise.differences(state.setup)
    is_off_course = bool(differences) or _has_lost_view(state.view, exercise)
    asks_similarity = isinstance(ask, NumberQuestion) and "s" in exercise.asked
    return html(
        "lesson_card",
        attempt=attempt,
        exercise=exercise,
        number=keys.index(attempt.key),  # the tour comes before lesson 1
        is_last_lesson=attempt.key == keys[-1],
        is_open=is_open,
        awaits_point=is_open and isinstance(ask, PointQuestion) and not differences,
        has_strayed="data" in differences or (is_open and is_off_course),
        show=exercise.show(attempt.is_answered),
        is_concealed=is_concealed,
        hides_similarities=is_concealed and asks_similarity,
        inline=partial(inline, exercise.probe),
        paragraphs=partial(paragraphs, exercise.probe),
    )


def _has_lost_view(view: View, exercise: Exercise) -> bool:
    """Has the student put away the operands, or the tool, that the question needs?"""
    staged = exercise.view(is_answered=False)
    if staged.concealed and staged.selection:
        return view.selection != staged.selection
    return staged.tool == "pick" and view.tool != "pick"
