"""The built-in lessons, as a student meets them."""

import html
import json
import re
import zlib
from base64 import urlsafe_b64encode
from collections import Counter
from typing import get_args

import numpy as np
import pytest
from sklearn.cluster import AffinityPropagation

from aplab.app.features.lessons import study
from aplab.app.features.lessons.checker import check
from aplab.app.features.lessons.exercise import Exercise
from aplab.app.features.lessons.format import Lesson
from aplab.app.features.lessons.library import Library
from aplab.app.model.host import Host
from aplab.app.model.recorded import RecordedRun, Trial
from aplab.app.model.undo import Edits
from aplab.app.model.view import Phase, Place, Tab
from aplab.app.session import Message

LESSONS = Library().lessons
CARDS = [(key, index) for key, lesson in LESSONS.items() for index in range(len(lesson.cards))]


def cards(wanted):
    return [(key, index) for key, index in CARDS if wanted(LESSONS[key].cards[index].ask)]


def go_to(visitor, title):
    """Opens the first card with this title."""
    key, index = next((k, i) for k, i in CARDS if LESSONS[k].cards[i].title == title)
    visitor.open_card(key, index, 0)


def attempt(visitor):
    return study.open_attempt(visitor.state)


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", str(markup))).split())


def card_text(visitor):
    return words(visitor.slots()["aside"])


def test_there_are_a_tour_nine_lessons_and_every_kind_of_question():
    kinds = {card.ask.kind for lesson in LESSONS.values() for card in lesson.cards if card.ask}
    assert len(LESSONS) == 10
    assert kinds == {"number", "point", "choice", "goal"}


@pytest.mark.parametrize(("key", "index"), CARDS)
def test_every_card_is_true_and_can_be_completed(visitor, key, index):
    exercise = Exercise(LESSONS[key], index, Host())
    check(exercise)
    visitor.open_card(key, index, 0)
    assert exercise.card.title in card_text(visitor)
    assert not attempt(visitor).is_answered
    assert "no longer shows" not in card_text(visitor)
    if exercise.quiz:
        assert visitor.do("answer", given="12345") is None
        assert not attempt(visitor).is_answered
        assert visitor.do("answer", given=exercise.answer) is None
        assert "✓ Right" in card_text(visitor)
    elif exercise.goal:
        setup, probe = exercise.solution()
        visitor.state.apply(setup, visitor.state.view.but(picks=probe.picks))
        assert "✓ You did it" in card_text(visitor)
    assert not visitor.state.view.concealed
    assert "{" not in card_text(visitor)
    place = visitor.state.place
    assert visitor.frame(visitor.state.run.iteration_at(place), place.phase)["sources"]


@pytest.mark.parametrize(("key", "index"), cards(lambda ask: ask is not None))
def test_a_student_who_is_stuck_is_shown_the_answer(visitor, key, index):
    visitor.open_card(key, index, 0)
    assert visitor.do("show_answer") is None
    assert re.search("Answer:|Here is one way", card_text(visitor))
    assert "no longer shows" not in card_text(visitor)


@pytest.mark.parametrize(("key", "index"), cards(lambda ask: getattr(ask, "another", False)))
def test_another_one_has_fresh_numbers_for_which_the_text_is_still_true(visitor, key, index):
    visitor.open_card(key, index, 0)
    for _ in range(4):
        before = visitor.state.dataset.points
        visitor.do("answer", given=attempt(visitor).exercise.answer)
        assert visitor.do("another_one") is None
        assert not np.array_equal(visitor.state.dataset.points, before)
        assert visitor.state.view.concealed
        check(attempt(visitor).exercise)


# Worked by hand from the points at 0, 1, 3, 7, 8 and 10.
@pytest.mark.parametrize(
    ("lesson", "card", "given", "expected"),
    [
        ("1-exemplars", 1, "-4", "Square the distance"),
        ("1-exemplars", 1, "16", "Check the sign"),
        ("1-exemplars", 1, "−16", "✓ Right"),
        ("1-exemplars", 2, "-103", "Add each exemplar’s preference"),
        ("2-responsibility", 2, "-13", "Subtract the rival’s offer"),
        ("2-responsibility", 4, "-19", "forgot the damping"),
        ("2-responsibility", 4, " -9,5 ", "✓ Right"),
        ("3-availability", 1, "-71.5", "You added negative values"),
        ("3-availability", 1, "-3", "You counted F’s own vote"),
        ("3-availability", 1, "-2.75", "That is the damped value"),
        ("8-limits", 4, "10000", "There are two"),
        ("8-limits", 4, "20,000", "✓ Right"),
        ("8-limits", 4, "20000", "✓ Right"),
    ],
)
def test_a_usual_mistake_gets_its_own_hint(visitor, lesson, card, given, expected):
    visitor.open_card(lesson, card, 0)
    visitor.do("answer", given=given)
    assert expected in card_text(visitor)


@pytest.mark.parametrize(
    ("answer", "iteration", "preference", "given", "expected"),
    [
        ("raw_r(C,B)", 1, -5, "5", "You left C out of the rivals"),
        ("raw_r(C,B)", 1, -5, "0", "B is not its own rival"),
        ("r(C,B)", 2, -20, "3.75", "similarity alone"),
        ("r(C,B)", 2, -20, "4.5", "keeps part of the old message"),
        ("r(C,B)", 2, -20, "5.8", "Very close"),
        ("r(C,B)", 2, -20, "five", "Type one number"),
        ("r(C,B)", 2, -20, "nan", "Type one number"),
        ("raw_a(D,B)", 3, -20, "8.94", "You forgot the cap"),
        ("a(B,B)", 2, -20, "0", "has no cap"),
    ],
)
def test_a_teachers_question_gets_those_hints_too(answer, iteration, preference, given, expected):
    card = {"title": "Sum", "text": "Work it out.", "show": {"iteration": iteration}}
    card["run"] = {"example": "line", "preference": preference, "damping": 0.5}
    card["ask"] = {"kind": "number", "prompt": "What is it?", "answer": answer, "then": "Yes."}
    lesson = Lesson(format=1, title="Own", summary="Sums.", cards=[card])
    assert expected in Exercise(lesson, 0, Host()).objection(given)


def everything_shown(visitor):
    """Each slot, matrix and source of the plot, in each tab and with another selection."""
    shown, place, view = {}, visitor.state.place, visitor.state.view
    for tab in (*get_args(Tab), "another selection"):
        if tab in get_args(Tab):
            visitor.do("open_tab", tab=tab)
        else:
            visitor.state.look(tab="why", point=1, candidate=2)
        slots, frame = visitor.slots(), visitor.frame(place.iteration, place.phase)
        parts = {**slots, **frame["slots"], **frame["sources"], "cells": frame["cells"]}
        shown |= {(tab, name): part for name, part in parts.items()}
    visitor.state.apply(visitor.state.setup, view)
    return shown


def texts(shown):
    for (_, name), part in shown.items():
        if isinstance(part, str) and not name.startswith(("link", "remember")):
            yield name, words(part) + " ".join(re.findall(r'data-tip="(.*?)"', part))
        elif isinstance(part, dict):
            yield name, " ".join([*part.get("tip", ()), *part.get("text", ())])


HIDING = cards(lambda ask: getattr(ask, "hide", False))


@pytest.mark.parametrize(("key", "index"), HIDING)
def test_no_tab_depends_on_the_messages_that_an_open_question_is_about(visitor, key, index):
    visitor.open_card(key, index)
    run, place = visitor.state.run, visitor.state.place
    known = [(run.snapshot(n).R, run.snapshot(n).A) for n in range(1, place.iteration + 1)]
    operands = 2 * place.iteration - (2 - place.phase if place.iteration else 0)  # matrices

    def shown_if_the_rest_were(seed):
        size, random = len(run.dataset), np.random.default_rng(seed)
        messages = random.normal(size=(place.iteration + seed, 2, size, size))
        messages.reshape(-1, size, size)[:operands] = np.reshape(known, (-1, size, size))[:operands]
        visitor.state.run = RecordedRun(run, Trial(report=[], messages=messages.tolist()))
        return everything_shown(visitor)

    one, other = shown_if_the_rest_were(3), shown_if_the_rest_were(30)
    assert [where for where in one if one[where] != other[where]] == []
    visitor.do("show_answer")
    visitor.state.go_to(Place(iteration=place.iteration + 1))
    assert shown_if_the_rest_were(3) != shown_if_the_rest_were(30)


@pytest.mark.parametrize(("key", "index"), HIDING)
def test_no_tab_works_out_the_answer_to_an_open_question(visitor, key, index):
    visitor.open_card(key, index)
    exercise, shown = attempt(visitor).exercise, everything_shown(visitor)
    telling = r"\bwins\b|: rival|· choice|Converged|Did not converge|Oscillating"
    if exercise.quiz.kind == "point":
        telling += r"|\bchose\b"
        shown = {where: part for where, part in shown.items() if where[1] != "aside"}  # its prose
    if exercise.quiz.kind == "number":
        is_count = exercise.answer.isdigit()
        unit = r" (cluster|exemplar)" if is_count else r"(?!\.?\d)"
        telling += rf"|(?<![\d.−]){re.escape(exercise.answer)}{unit}"
    if "data-hides-similarities" in visitor.slots()["aside"]:  # the styles do that
        shown = {where: part for where, part in shown.items() if where[0] != "matrices"}
    assert [name for name, text in texts(shown) if re.search(telling, text)] == []
    assert not any(part["x"] for (_, name), part in shown.items() if name == "exemplars")


@pytest.mark.parametrize("title", ["Change slowly", "An exemplar has a price"])
def test_the_answer_is_on_show_once_it_is_given(visitor, title):
    go_to(visitor, title)
    answer = attempt(visitor).exercise.answer
    visitor.do("answer", given=answer)
    place = visitor.state.place
    assert answer in words(visitor.frame(place.iteration, place.phase)["slots"])


def test_an_open_prediction_stays_at_its_iteration(visitor):
    go_to(visitor, "A bargain")
    visitor.state.go_to(Place(at_end=True))
    visitor.slots()
    assert visitor.state.place == Place()


def test_a_click_on_a_point_answers(visitor):
    go_to(visitor, "Add the two messages")
    visitor.do("answer_with_point", point=2)
    assert "Not C" in card_text(visitor)
    visitor.do("answer_with_point", point=99)
    visitor.do("answer_with_point", point=1)
    assert "✓ Right: B" in card_text(visitor)


@pytest.mark.parametrize(
    ("title", "moves"),
    [
        ("Pick your own", [("touch", {"point": 1}), ("touch", {"point": 4})]),
        ("Change a vote", [("move_point", {"point": 3, "x": 520, "y": 170})]),
        ("A rival close to home", [("set_preference", {"preference": "-2"})]),
        ("The cap", [("set_preference", {"preference": "-20"})]),
        ("Make an exemplar", [("move_point", {"point": 3, "x": 10, "y": 410})]),
        ("Turn the dial", [("set_preference", {"preference": "-150"})]),
        ("Get them back", [("set_preference", {})]),
        ("Calm it down", [("set_damping", {"damping": 0.7})]),
        ("A false finish", [("set_stopping", {"naive": False})]),
        ("Genes", [("set_similarity", {"metric": "correlation"})]),
        ("What you already know", [("weigh", {"how": "raise"})] * 6),
        ("Good, but not always best", [("touch", {"point": 1}), ("touch", {"point": 2})]),
    ],
)
def test_goals_are_reached_with_the_ordinary_controls(visitor, title, moves):
    go_to(visitor, title)
    for command, arguments in moves:
        assert visitor.do(command, **arguments) is None
    assert "✓ You did it" in card_text(visitor)


def test_a_goal_does_not_count_on_other_data(visitor):
    go_to(visitor, "Turn the dial")
    visitor.do("choose_example", key="line")  # which has two clusters
    assert "no longer shows" in card_text(visitor)
    assert not attempt(visitor).is_answered
    visitor.do("restore_card")
    assert "Clusters now: 3" in card_text(visitor)


def test_losing_the_operands_offers_them_back(visitor):
    go_to(visitor, "Change slowly")
    visitor.do("select")
    assert "no longer shows" in card_text(visitor)
    visitor.do("restore_card")
    assert visitor.state.view.selection == (1, 1)


def test_leaving_gives_back_the_students_own_work(visitor):
    state = visitor.state
    visitor.do("paste", text="x,y\n0,0\n1,0\n5,5\n6,5")
    visitor.do("set_damping", damping=0.85)
    visitor.do("select", point=2)
    state.place = Place(iteration=3, phase=Phase.AVAILABILITY)
    own, history = (state.setup, state.view, state.place), list(state.part(Edits).done)

    visitor.do("open_lesson")
    assert not state.part(Edits).done
    visitor.do("paste", text="x\n1\n2\n9")
    visitor.do("open_lesson", key="3-availability")
    visitor.do("turn_to_card", card=1)
    assert state.aside[:2] == own[:2]
    visitor.do("leave_lesson")

    assert (state.setup, state.view, state.place) == own
    assert state.part(Edits).done == history
    assert [[1], [2], [9]] in [setup.dataset.points.tolist() for setup in state.own.values()]
    assert visitor.slots()["aside"] == ""
    assert visitor.card is state.aside is None


def test_progress_carries_over_to_the_next_visit(new_visitor):
    first, second = new_visitor(), new_visitor()
    study.arrive(first.state, {})
    first.do("open_lesson", key="1-exemplars")
    first.do("finish_lesson", go_on=True)
    first.do("turn_to_card", card=2)
    first.do("answer", given="-5")

    study.arrive(second.state, first.slots())
    second.do("open_tab", tab="lessons")
    assert "✓ finished" in words(second.slots()["panel"])
    second.do("open_lesson", key="2-responsibility")
    assert "Answer: −5" in card_text(second)
    second.do("ask_again")
    assert second.state.view.concealed


@pytest.mark.parametrize(
    "stored", ["", "{", "[]", json.dumps({"lessons": {"1-exemplars": {"card": 99}}})]
)
def test_damaged_or_outdated_progress_starts_afresh(visitor, stored):
    study.arrive(visitor.state, {"progress": stored})
    assert visitor.do("open_lesson", key="1-exemplars") is None
    assert visitor.card == ("1-exemplars", 0, 0)


def test_only_a_first_visit_offers_a_lesson(new_visitor):
    first, second = new_visitor(), new_visitor()
    assert not first.slots()["offer"]
    study.arrive(first.state, {"progress": ""})
    assert "one-minute tour" in first.slots()["offer"]
    first.do("decline_lessons")
    study.arrive(second.state, first.slots())
    assert not first.slots()["offer"]
    assert not second.slots()["offer"]


def test_a_variation_can_be_resumed(new_visitor):
    first, second = new_visitor(), new_visitor()
    go_to(first, "Change slowly")
    first.do("another_one")
    second.open_card(*first.card)
    assert card_text(second) == card_text(first)


@pytest.mark.parametrize(
    "where",
    [("none", 0, 0), ("1-exemplars", 99, 0), ("1-exemplars", -1, 0)],
)
def test_an_unknown_card_changes_nothing(visitor, where):
    setup = visitor.state.setup
    visitor.open_card(*where)
    assert "no " in visitor.state.notice.text
    assert visitor.state.setup is setup
    assert visitor.card is visitor.state.aside is None


@pytest.mark.parametrize("command", ["show_answer", "another_one", "restore_card", "finish_lesson"])
def test_commands_need_an_open_lesson(visitor, command):
    assert "No lesson is open" in visitor.do(command)


def drag(visitor, *preferences):
    for preference in preferences:
        held = Message(do="set_preference", arguments={"preference": preference}, held=True)
        visitor.session.handle(held)
        assert "You did it" not in card_text(visitor)
    visitor.do("release")


def reloaded(visitor, new_visitor, with_progress=True):
    slots, other = visitor.slots(), new_visitor()
    place = visitor.state.place
    cursor = f"{'end' if place.at_end else place.iteration}-{place.phase + 1}"
    link = "/".join([slots["link-scene"], *visitor.page["link-data"], cursor])
    stored = {"link": link, "progress": slots["progress"] if with_progress else ""}
    assert other.do("arrive", width=800, height=420, stored=stored) is None
    return other


def test_a_goal_is_judged_where_the_slider_is_let_go(visitor):
    visitor.do("arrive", width=800, height=420, stored={})
    go_to(visitor, "Turn the dial")
    drag(visitor, -150, -2000)
    assert "Clusters now: 1" in card_text(visitor)
    assert json.loads(visitor.slots()["progress"])["lessons"]["5-preference"]["answered"] == []
    drag(visitor, -150)
    assert "✓ You did it. −150 is one" in card_text(visitor)
    visitor.do("set_preference", preference=-160)
    assert "✓ You did it. −160 is one" in card_text(visitor)
    visitor.do("set_preference", preference=-2000)
    assert "You did it" not in card_text(visitor)


@pytest.mark.parametrize(("key", "index"), cards(lambda ask: ask and ask.kind == "goal"))
def test_only_the_student_who_solved_a_goal_is_told_so(visitor, new_visitor, key, index):
    visitor.do("arrive", width=800, height=420, stored={})
    visitor.open_card(key, index)
    visitor.do("show_answer")
    assert "Here is one way" in card_text(reloaded(visitor, new_visitor))

    visitor.do("ask_again")
    setup, probe = attempt(visitor).exercise.solution()
    visitor.state.apply(setup, visitor.state.view.but(picks=probe.picks))
    assert "You did it" in card_text(visitor)
    assert "You did it" in card_text(reloaded(visitor, new_visitor))
    assert "Here is one way" in card_text(reloaded(visitor, new_visitor, with_progress=False))
    visitor.do("turn_to_card", card=0)
    visitor.do("turn_to_card", card=index)
    assert "You did it" in card_text(visitor)


def test_revealing_the_optimum_is_not_beating_the_algorithm(visitor):
    go_to(visitor, "Good, but not always best")
    visitor.do("reveal_exemplars", points=attempt(visitor).exercise.probe.best.exemplars.tolist())
    assert "Here is one way" in card_text(visitor)


@pytest.mark.parametrize(("key", "index"), cards(lambda ask: ask and ask.kind != "goal"))
def test_a_link_to_an_answered_question_opens_it_as_asked(visitor, new_visitor, key, index):
    visitor.open_card(key, index)
    asked = visitor.state.place, visitor.state.view
    visitor.do("show_answer")
    student = reloaded(visitor, new_visitor, with_progress=False)
    assert "Show the answer" in card_text(student)
    assert (student.state.place, student.state.view) == asked


def test_a_card_goes_on_picking_in_every_tab(visitor):
    go_to(visitor, "Pick your own")
    for tab in ("why", "data", "matrices"):
        visitor.do("open_tab", tab=tab)
        visitor.refresh()
        assert visitor.state.view.tool == "pick"


def test_the_card_about_restarts_agrees_with_the_panel_beside_it(visitor):
    go_to(visitor, "Many small clusters")
    assert "none of the restarts" in card_text(visitor)
    assert "0 did better, 0 as well" in words(visitor.slots()["panel"])


@pytest.mark.filterwarnings("ignore")
def test_what_the_card_about_ties_says_of_scikit_learn(visitor):
    go_to(visitor, "A dead heat")
    points, options = visitor.state.dataset.points, {"preference": -10, "damping": 0.5}
    fits = (AffinityPropagation(random_state=seed, **options).fit(points) for seed in range(50))
    answers = Counter(tuple(fit.cluster_centers_indices_) for fit in fits)
    assert 25 < answers[0, 3] + answers[1, 3] < 50


def test_a_link_to_other_numbers_of_a_rewritten_card_opens_its_successor(visitor):
    visitor.open_card("2-responsibility", 5, 3)
    assert visitor.card == ("2-responsibility", 5, 0)


def test_only_the_point_that_a_goal_names_may_be_dragged(visitor):
    go_to(visitor, "Change a vote")
    visitor.do("move_point", point=4, x=420, y=60)  # Elm, up to Dale
    assert "no longer shows" in card_text(visitor)
    assert not attempt(visitor).is_answered
    assert not visitor.state.own


def test_the_tour_takes_a_minute_and_has_no_formula():
    tour = LESSONS["0-tour"].cards
    assert sum(card.seconds for card in tour) == 60
    assert not any("`" in card.text or card.ask for card in tour)


def test_a_link_from_an_earlier_edition_opens_the_card_as_it_is_now(visitor):
    scene = {
        "data": {"key": "line"},
        "preference": -20.0,
        "damping": 0.5,
        "point": 3,
        "candidate": 4,
    }
    scene["lesson"] = {"key": "2-responsibility", "card": 1}
    packed = urlsafe_b64encode(zlib.compress(json.dumps(scene).encode())).decode().rstrip("=")
    link = f"v1/{packed}/1-1"
    assert visitor.do("arrive", width=800, height=420, stored={"link": link}) is None
    assert "Drag Dale" in card_text(visitor)
    assert "no longer shows" not in card_text(visitor)
    assert "Dale" in visitor.state.dataset.names


def test_a_share_is_the_quotient_of_the_numbers_beside_it(visitor):
    visitor.open_card("4-deciding", 2)
    visitor.state.run.advance()
    why = words(visitor.frame(1)["slots"]["why"])
    assert "= 3.25, and needs" in why
    assert "= 6.25 to choose itself. That is 52%." in why


def test_turning_back_from_a_first_card_reaches_the_lesson_before(visitor):
    visitor.do("open_lesson", key="2-responsibility")
    visitor.do("turn_back")
    assert visitor.card == ("1-exemplars", 4, 0)
    visitor.do("turn_back")
    assert visitor.card == ("1-exemplars", 3, 0)


def test_a_meter_follows_a_drag_before_the_run_has_ended(visitor):
    visitor.open_card("2-responsibility", 1)
    before = card_text(visitor)
    arguments = {"point": 3, "x": 500, "y": 150}
    visitor.session.handle(Message(do="move_point", arguments=arguments, held=True))
    visitor.session.work(-1)
    assert not visitor.state.run.finished
    early = words(visitor.session.render()["aside"])
    visitor.slots()
    assert before != early == words(visitor.session.render()["aside"])


def test_the_tour_invites_a_drag_and_shows_no_numbers_that_it_does_not_explain(visitor):
    for card, phase, word in ((1, 0, "vote"), (3, 1, "reply")):
        visitor.open_card("0-tour", card)
        tags = visitor.frame(1, phase)["sources"]["tags"]["text"]
        assert word in tags
        assert not any(map(str.isdigit, "".join(tags)))
    visitor.open_card("0-tour", 6)
    assert visitor.do("move_point", point=3, x=500, y=150) is None
    assert "no longer" not in card_text(visitor)
