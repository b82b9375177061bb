import re

import pytest
from playwright.sync_api import expect

from aplab.app.data.catalog import example
from aplab.app.model.setup import Source
from aplab.engine import AffinityPropagation
from aplab.engine.notation import letter_name

OPENING = example(*Source.opening())


def default_run(**options):
    return AffinityPropagation(OPENING.points, **options)


def exemplars_drawn(lab):
    return [i for i, marker in enumerate(lab.drawn("points")["marker"]) if marker == "square"]


def test_it_opens_ready_and_invites_the_first_step(lab):
    expect(lab.status).to_have_text("Ready")
    expect(lab.iteration).to_have_text("Iteration 0")
    expect(lab.caption).to_contain_text("Press Play")
    assert lab.drawn("labels")["text"] == list(OPENING.names)


def test_step_back_end_and_reset_follow_the_engine(lab):
    ap = default_run()
    lab.press(*["Step"] * 7, "Back")
    expect(lab.iteration).to_have_text("Iteration 6")
    assert exemplars_drawn(lab) == ap.seek(6).exemplars.tolist()
    lab.press("End")
    expect(lab.iteration).to_have_text(f"Iteration {ap.run().iteration}")
    assert exemplars_drawn(lab) == ap.exemplars.tolist()
    lab.press("Reset")
    expect(lab.status).to_have_text("Ready")


def test_play_stops_at_converged(lab):
    lab.choose("Speed", "60 a second")
    lab.press("Play")
    expect(lab.status).to_have_text("✓ Converged · 3 exemplars")
    expect(lab.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    expect(lab.iteration).to_have_text(f"Iteration {default_run().run().iteration}")


def test_both_arrows_carry_the_engines_values_and_can_be_hidden(lab):
    ap = default_run().seek(3)
    lab.press("Step", "Step", "Step")
    for source, matrix in (("responsibility", ap.R), ("availability", ap.A)):
        arrows = lab.drawn(source)
        assert len(arrows["tip"]) == 21
        for i, k, tip in zip(arrows["i"], arrows["k"], arrows["tip"], strict=True):
            assert tip.startswith(f"{source[0]}({letter_name(i)},{letter_name(k)})")
            shown = float(tip.split("= ")[1].replace("−", "-"))
            assert shown == pytest.approx(matrix[i, k], abs=0.005)
    lab.page.get_by_label("Availability arrows").uncheck()
    lab.settle()
    assert not lab.drawn("availability")["x0"]
    assert lab.drawn("responsibility")["x0"]


def test_hovering_shows_a_points_choice(lab):
    lab.press("End")
    lab.page.mouse.move(*lab.point(0))
    choice = letter_name(default_run().run().choices[0])
    expect(lab.page.locator(".tip")).to_contain_text(f"A chose {choice}")


def test_sliders_keep_the_viewers_place(lab):
    lab.scrub(9)
    lab.type("Damping", "0,9")
    expect(lab.iteration).to_have_text("Iteration 9")
    lab.press("End")
    lab.type("Preference", "−200")
    ap = default_run(preference=-200, damping=0.9).run()
    expect(lab.iteration).to_have_text(f"Iteration {ap.iteration}")
    assert exemplars_drawn(lab) == ap.exemplars.tolist()


def test_the_preference_slider_runs_from_one_cluster_to_all(lab):
    lab.type("Damping", "0.9")
    lab.press("End")
    for step, count in (("200", "21 exemplars"), ("0", "1 exemplar")):
        lab.page.get_by_label("Preference slider").fill(step)
        expect(lab.status).to_have_text(f"✓ Converged · {count}")


def test_a_refused_value_is_explained_and_put_back(lab):
    lab.type("Damping", "1.5")
    expect(lab.page.get_by_role("alert")).to_contain_text("from 0 to 0.95")
    expect(lab.page.get_by_label("Damping", exact=True)).to_have_value("0.7")


def test_an_unsettled_run_says_what_to_try(lab):
    lab.type("Damping", "0")
    lab.press("End")  # the timeline reaches only as far as has been computed
    lab.scrub(200)
    expect(lab.status).to_contain_text("Oscillating")
    lab.press("End")
    expect(lab.status).to_have_text("Did not converge")
    expect(lab.page.locator(".advice")).to_contain_text("With damping 0.7 it converges")
    lab.press("Use that")
    expect(lab.status).to_contain_text("Converged")


def test_visitors_do_not_affect_each_other(visit):
    first, second = visit(), visit()
    first.choose("Data set", "Two moons")
    first.press("End")
    second.press("Step")
    expect(second.iteration).to_have_text("Iteration 1")
    assert len(second.drawn("points")["x"]) == 21


def test_keys_work_at_once_and_never_while_typing(lab):
    for key, iteration in (("ArrowRight", 1), ("PageDown", 2), ("PageUp", 1), ("Home", 0)):
        lab.page.keyboard.press(key)
        expect(lab.iteration).to_have_text(f"Iteration {iteration}")
    lab.press("Step")
    lab.page.keyboard.press("Space")  # plays, although Step was clicked last
    lab.press("Pause", "Reset")
    lab.page.get_by_label("Preference", exact=True).press("End")
    expect(lab.iteration).to_have_text("Iteration 0")
    lab.press("Back")
    lab.page.keyboard.press("?")
    expect(lab.page.get_by_role("dialog")).to_contain_text("Play or pause")


@pytest.mark.parametrize(("motion", "travels"), [("no-preference", True), ("reduce", False)])
def test_slow_motion_moves_phase_by_phase(visit, motion, travels):
    lab = visit(reduced_motion=motion)
    lab.page.evaluate(
        """() => { const dots = Bokeh.documents.at(-1).get_model_by_name("pulses");
            dots.properties.data.change.connect(() => window.seen ||= dots.data.x.length > 0); }"""
    )
    lab.choose("Speed", "Slow motion")
    phases = ("Responsibility", "Availability", "Decision", "Responsibility")
    for iteration, phase in zip((1, 1, 1, 2), phases, strict=True):
        lab.press("Step")
        expect(lab.iteration).to_have_text(f"Iteration {iteration}")
        expect(lab.page.locator(".phases [aria-pressed=true]")).to_have_text(re.compile(phase))
    assert lab.page.evaluate("Boolean(window.seen)") is travels


def test_a_file_on_the_command_line_is_played(visit, start_server, tmp_path):
    file = tmp_path / "line.txt"
    file.write_text("0 0\n1 0\n3 0\n7 0\n8 0\n10 0\n")
    lab = visit(start_server(file, "--preference", "-20", "--damping", "0.5").address)
    lab.press("End")
    expect(lab.caption).to_contain_text("2 and 5 chose themselves")


def test_a_long_run_plays_on_after_a_change_with_few_requests(lab):
    player = lab.page.locator(".lab").evaluate_handle("root => root.lab.player")
    player.evaluate(
        """player => { const { request } = player; window.requests = 0;
            player.request = (message) => { window.requests++; request(message); }; }"""
    )
    lab.type("Damping", "0")
    lab.choose("Speed", "60 a second")
    lab.press("Play")
    lab.click_point(3)
    expect(lab.panel).to_contain_text("Decision of D")
    lab.page.wait_for_function("player => player.iteration > 250", arg=player)
    assert lab.page.evaluate("requests") < 50
