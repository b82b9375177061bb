import gzip
import json
import re
import zlib
from base64 import b64decode, b64encode, urlsafe_b64encode
from dataclasses import fields
from html import unescape
from pathlib import Path

import numpy as np
import pytest

from aplab.app.data.catalog import EXAMPLES, example
from aplab.app.data.dataset import Dataset
from aplab.app.data.settings import Settings
from aplab.app.features.lessons.library import Library
from aplab.app.features.sharing.scenes import SharedView, cursor_of
from aplab.app.hosts.panel.budget import Budget, Visit
from aplab.app.model.setup import Setup
from aplab.app.model.view import Phase, Place
from aplab.app.reading import read_dataset
from aplab.app.session import Message
from aplab.engine.notation import letter_names

LESSONS = Library().lessons
FIXTURES = Path(__file__).parent / "fixtures"
GROUPS = {"data": {"key": "groups"}}
ID = "0123456789abcdef"
PAIR = {"id": ID, "title": "Two", "points": ["0 0", "1 1"]}


def link_of(visitor):
    visitor.refresh()
    cursor = cursor_of(visitor.state.place)
    parts = [visitor.page["link-scene"], *visitor.page["link-data"]]
    return "/".join([*parts, f"{cursor.iteration}-{cursor.phase}"])


def arrive(visitor, link, kept=""):
    return visitor.do("arrive", width=800, height=420, stored={"link": link, "kept": kept})


def shared_link(visitor, page="http://localhost:5006/"):
    visitor.do("share", address=page)
    found = re.search(r'value="(.*?)"', visitor.told("share")[0])
    return found and unescape(found[1])


def open_scenario(visitor, content):
    return visitor.do("open_scenario", filename="scenario.json", content=b64encode(content))


def packed(value):
    text = value if isinstance(value, bytes) else json.dumps(value).encode()
    return urlsafe_b64encode(zlib.compress(text)).decode().rstrip("=")


def written(*parts):
    return "/".join(["v1", *map(packed, parts), "0-3"])


def with_data(**changes):
    return written({"data": ID}, PAIR | changes)


def cloud(count, columns=4):
    points = np.random.default_rng(0).normal(size=(count, columns))
    return Setup(Dataset("Cloud", letter_names(count), points), Settings())


def assert_same(one, other):
    for field in fields(Dataset):
        if field.name not in ("metric", "preference"):  # an example's suggestions
            np.testing.assert_equal(*(getattr(v.state.dataset, field.name) for v in (one, other)))
    for part in ("settings", "view"):
        assert getattr(one.state, part) == getattr(other.state, part)
    assert cursor_of(one.state.place) == cursor_of(other.state.place)
    assert one.frame(3) == other.frame(3)


def test_a_link_reproduces_the_view(visitor, new_visitor):
    visitor.do("choose_example", key="moons")
    visitor.do("reshape", size=30, seed=7)
    visitor.do("set_similarity", metric="manhattan", standardize=True)
    visitor.do("set_preference", preference=-3.25)
    visitor.do("set_damping", damping=0.85)
    visitor.do("set_stopping", naive=True)
    visitor.do("select", point=4, candidate=0)
    visitor.do("open_tab", tab="explore")
    visitor.do("look", show_availability=False, enlarged="R", by_cluster=True)
    visitor.do("explore", tool="compare")
    visitor.state.place = Place(iteration=12, phase=Phase.AVAILABILITY)
    other = new_visitor()
    assert arrive(other, link_of(visitor)) is None
    assert_same(visitor, other)
    assert other.state.setup.source == visitor.state.setup.source
    assert other.state.view.explore == "compare"


@pytest.mark.parametrize("key", EXAMPLES)
def test_an_edited_example_travels_in_the_link(visitor, new_visitor, key):
    visitor.do("choose_example", key=key)
    for point, how in enumerate(["force", "forbid", "raise"]):
        visitor.do("select", point=point)
        visitor.do("weigh", how=how)
    other = new_visitor()
    assert arrive(other, link_of(visitor)) is None
    assert_same(visitor, other)


def test_drawn_points_travel_in_the_link(visitor, new_visitor):
    visitor.do("start_drawing")
    for x, y in [(100, 100), (130, 90), (600, 300)]:
        visitor.do("add_point", x=x, y=y)
    visitor.do("delete_point", point=1)
    other = new_visitor()
    assert arrive(other, link_of(visitor)) is None
    assert_same(visitor, other)


def test_the_servers_file_is_named_and_not_copied(new_visitor):
    lecturer, student, stranger = new_visitor(cloud(60)), new_visitor(cloud(60)), new_visitor()
    lecturer.do("set_damping", damping=0.9)
    link = link_of(lecturer)
    assert len(link) < 120
    assert not lecturer.told("keep")
    assert arrive(student, link) is None
    assert student.state.dataset is student.state.home.dataset
    assert student.state.settings.damping == 0.9
    assert "scenario file" in arrive(stranger, link)


def test_large_data_are_kept_by_the_browser_once(visitor, new_visitor):
    visitor.state.start_over(cloud(40, 600))
    (kept,) = visitor.told("keep")
    visitor.do("set_damping", damping=0.8)
    assert not visitor.told("keep")
    assert shared_link(visitor) is None
    assert "scenario file" in arrive(new_visitor(), link_of(visitor))
    reloaded = new_visitor()
    assert arrive(reloaded, link_of(visitor), kept["packed"]) is None
    assert_same(visitor, reloaded)
    assert not reloaded.told("keep")


@pytest.mark.parametrize(
    ("columns", "filename"), [(2, "scenario.json"), (4000, "scenario.json.gz")]
)
def test_a_scenario_file_holds_view_and_data(new_visitor, columns, filename):
    author, reader = new_visitor(cloud(40, columns)), new_visitor()
    author.do("select", point=3)
    author.state.place = Place(at_end=True)
    author.do("save_scenario")
    (file,) = author.told("download")
    assert file["filename"] == filename
    assert open_scenario(reader, b64decode(file["content"])) is None
    assert_same(author, reader)


@pytest.mark.parametrize("key", LESSONS)
def test_every_lesson_card_has_a_link(new_visitor, key):
    for card in range(len(LESSONS[key].cards)):
        visitor, other = new_visitor(), new_visitor()
        visitor.open_card(key, card, 0)
        visitor.state.run.advance()
        assert arrive(other, link_of(visitor)) is None
        assert other.card == (key, card, 0)
        assert_same(visitor, other)
        assert other.slots()["aside"] == visitor.slots()["aside"]


def test_work_put_aside_for_a_lesson_survives_a_reload_but_is_not_shared(visitor, new_visitor):
    visitor.do("start_drawing")
    visitor.do("add_point", x=100, y=100)
    visitor.open_card(next(iter(LESSONS)), 1, 0)
    reloaded, student, stranger = new_visitor(), new_visitor(), new_visitor()
    (kept,) = [k for k in visitor.told("keep") if f"~{k['digest']}" in link_of(visitor)]
    arrive(reloaded, link_of(visitor), kept["packed"])
    arrive(stranger, link_of(visitor))  # the address bar, in another browser
    arrive(student, shared_link(visitor).partition("#")[2])
    for each in (reloaded, student, stranger):
        assert each.card == visitor.card
        each.do("leave_lesson")
    assert reloaded.state.dataset.names == ("A", "B")
    assert student.state.setup == student.state.home
    assert stranger.state.setup == stranger.state.home


def test_a_lessons_address_opens_without_the_senders_large_data(visitor, new_visitor):
    visitor.state.start_over(cloud(40, 600))
    visitor.open_card(next(iter(LESSONS)), 1, 0)
    student = new_visitor()
    assert arrive(student, link_of(visitor)) is None
    assert student.card == visitor.card


def test_a_pasted_link_leaves_the_lesson_and_can_be_undone(visitor):
    visitor.do("start_drawing")
    drawing = visitor.state.dataset
    visitor.open_card(next(iter(LESSONS)), 0, 0)
    assert visitor.do("open_link", link=written({"data": {"key": "rings"}})) is None
    assert visitor.card is None
    visitor.do("undo")
    assert visitor.state.dataset is drawing


BAD_LINKS = {
    "not a link": "top",
    "newer": "v2/abc/0-3",
    "not base64": "v1/é!/0-3",
    "not JSON": written(b"\xff"),
    "deep": written(b"[" * 100_000),
    "bomb": written(b" " * 5_000_000 + json.dumps(GROUPS).encode()),
    "no such phase": written(GROUPS)[:-1] + "4",
    "unknown field": written(GROUPS | {"concealed": True}),
    "unknown example": written({"data": {"key": "<b>"}}),
    "huge example": written({"data": {"key": "groups", "size": 10**6}}),
    "damping": written(GROUPS | {"damping": 0.99}),
    "preference": written(GROUPS | {"preference": 1e300}),
    "NaN": written(GROUPS | {"preference": float("nan")}),
    "point": written(GROUPS | {"point": 21, "candidate": 0}),
    "pick": written(GROUPS | {"picks": [99]}),
    "tool": written(GROUPS | {"explore": "nothing"}),
    "point in lesson": written(GROUPS | {"point": 99, "lesson": {"key": next(iter(LESSONS))}}),
    "no data": with_data(points=None),
    "two kinds": with_data(similarity=["0 1", "1 0"]),
    "ragged": with_data(points=["0 0", "1"]),
    "words": with_data(points=["0 0", "1 x"]),
    "infinite": with_data(points=["0 0", "1 inf"]),
    "too many": with_data(points=["0 0"] * 2001),
    "not square": with_data(points=None, similarity=["0 1 2", "1 0 2"]),
    "names": with_data(names=["A"]),
    "sentences": with_data(look="sentences"),
    "pictures": with_data(look="images"),
    "places": with_data(places=["0 0"]),
    "preferences": with_data(preferences="1 2 3"),
}


@pytest.mark.parametrize("in_lesson", [False, True])
@pytest.mark.parametrize("link", BAD_LINKS.values(), ids=BAD_LINKS)
def test_a_bad_link_says_so_and_changes_nothing(visitor, link, in_lesson):
    visitor.do("start_drawing")
    if in_lesson:
        visitor.open_card(list(LESSONS)[1], 1, 0)
    before = SharedView.of(visitor.state), visitor.state.place
    assert visitor.do("open_link", link=link).startswith("This link could not be opened. ")
    assert (SharedView.of(visitor.state), visitor.state.place) == before


def test_a_link_cut_short_anywhere_is_refused(visitor):
    link = with_data()
    for length in range(1, len(link)):
        assert arrive(visitor, link[:length])
        assert visitor.state.setup is visitor.state.home
    assert arrive(visitor, link) is None


@pytest.mark.parametrize("window", [[0, 0, 0], [0, 0, 1e-320], [1e308, 0, 1], [0, 0, 1e308]])
def test_an_impossible_window_is_ignored(visitor, window):
    assert arrive(visitor, written(GROUPS | {"window": window})) is None
    assert visitor.state.view.window is None


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"x,y\n1,2\n", "Data tab"),
        (b'{"version": 2}', "newer"),
        (gzip.compress(b"{}")[:-3], "incomplete"),
        (gzip.compress(b" " * 1_000_000) * 2, "damaged"),
        (b'{"data": [' + b"0," * 400_000 + b"0]}", "too many"),
    ],
    ids=range(5),
)
def test_a_bad_scenario_file_says_why(visitor, content, reason):
    assert reason in open_scenario(visitor, content)
    assert visitor.state.setup is visitor.state.home


def test_unpacking_stays_within_the_limit_and_the_memory_budget(visitor, new_visitor):
    bomb = gzip.compress(bytes(101_000_000), 1)
    assert "more than the page takes" in open_scenario(visitor, bomb)
    assert "no room" in open_scenario(new_visitor(host=Visit(Budget(50_000_000))), bomb)


def test_text_in_a_link_stays_text(visitor):
    attack = "<img src=x>"
    words = {"title": attack, "note": attack, "names": [attack, "B"], "columns": [attack, "y"]}
    data = PAIR | words | {"look": "sentences", "sentences": [attack, attack]}
    assert arrive(visitor, written({"data": ID, "tab": "data"}, data)) is None
    assert attack not in "".join([*visitor.slots().values(), *visitor.frame()["slots"].values()])


def test_the_lecturers_link_uses_the_address_of_the_class(visitor, new_visitor):
    assert shared_link(visitor).startswith("http://localhost:5006/#v1/")
    visitor = new_visitor(class_address="http://192.0.2.7:5006/")
    assert shared_link(visitor).startswith("http://192.0.2.7:5006/#v1/")
    assert shared_link(visitor, "https://uni.example/ap/").startswith("https://uni.example/ap/#")


def test_a_link_too_long_for_a_qr_code_says_so(visitor):
    visitor.state.start_over(cloud(80))
    visitor.do("share", address="https://example.edu/")
    (dialog,) = visitor.told("share")
    assert "too long for a QR code" in dialog
    assert "<svg" not in dialog


def test_version_1_links_still_open(new_visitor):
    example, drawn = new_visitor(), new_visitor()
    links = (FIXTURES / "links-v1.txt").read_text().split()
    assert [arrive(example, links[0]), arrive(drawn, links[1])] == [None, None]
    assert example.state.setup.source == ("moons", 30, 7)
    assert example.state.dataset.points[0].tolist() == pytest.approx([0.39, 2.8])
    assert example.state.settings == Settings(-3.25, 0.85, "manhattan")
    assert (example.state.view.tab, example.state.view.selection) == ("matrices", (4, 0))
    assert example.state.place == Place(iteration=12, phase=Phase.RESPONSIBILITY)
    assert drawn.state.dataset.points.tolist() == [[0, 0], [1.5, 0.25], [7, -2]]
    assert drawn.state.settings == Settings(None, 0.7, "sqeuclidean")
    assert drawn.state.place.at_end


def test_a_version_1_scenario_still_opens(visitor):
    assert open_scenario(visitor, (FIXTURES / "scenario-v1.json").read_bytes()) is None
    dataset = visitor.state.dataset
    assert dataset.names == ("Mill", "Ford", "Église", "Quay")
    assert dataset.similarity[0].tolist() == [0, -2, -9.5, -np.inf]
    np.testing.assert_equal(dataset.own_preferences, [np.nan, np.inf, -np.inf, -1.5])
    assert visitor.state.run.clustering(visitor.state.run.last).labels.tolist() == [1, 1, 3, 3]
    assert visitor.state.place == Place(iteration=5, phase=Phase.AVAILABILITY)


def test_an_edited_scenario_opens_as_edited(visitor):
    visitor.do("start_drawing")
    visitor.do("add_point", x=100, y=100)
    visitor.do("save_scenario")
    scenario = json.loads(b64decode(visitor.told("download")[0]["content"]))
    scenario["data"][0]["points"][1] = "3 4"
    assert open_scenario(visitor, json.dumps(scenario).encode()) is None
    assert visitor.state.dataset.points.tolist() == [[0, 0], [3, 4]]


def test_a_link_made_after_answering_does_not_show_the_answer(visitor, new_visitor):
    visitor.open_card("1-exemplars", 2, 0)
    asked = visitor.frame()["slots"]["caption"]
    visitor.do("show_answer")
    student = new_visitor()
    arrive(student, link_of(visitor))
    assert student.frame()["slots"]["caption"] == asked != visitor.frame()["slots"]["caption"]


@pytest.mark.parametrize("lesson", [{"key": "my-own"}, {"key": "1-exemplars", "card": 99}])
def test_a_scenario_from_a_lesson_that_is_not_here_opens_without_it(visitor, lesson):
    scene = {"data": ID, "damping": 0.8, "tab": "matrices", "lesson": lesson}
    content = json.dumps({"version": 1, "scene": scene, "data": [PAIR]}).encode()
    assert open_scenario(visitor, content) is None
    assert "without the card" in visitor.state.notice.text
    assert visitor.state.dataset.points.tolist() == [[0, 0], [1, 1]]
    assert (visitor.state.settings.damping, visitor.state.view.tab) == (0.8, "matrices")


def test_an_old_link_to_a_served_file_with_preferences_still_opens(new_visitor):
    own = np.array([-1.0, np.nan])
    dataset = Dataset("Two", ("A", "B"), np.array([[0.0, 0], [1, 1]]), own_preferences=own)
    visitor = new_visitor(Setup(dataset, Settings()))
    assert arrive(visitor, written({"data": "fef7e34be91b477c"})) is None
    assert visitor.state.dataset is dataset


def test_a_link_to_the_first_example_without_a_seed_keeps_its_points(visitor):
    assert arrive(visitor, written(GROUPS)) is None
    assert visitor.state.dataset is example("groups", seed=0) is not visitor.state.home.dataset


KEPT = json.loads((FIXTURES / "kept-v1.json").read_text())


def test_classes_rows_and_the_globe_travel_in_a_link(visitor, new_visitor):
    visitor.do("paste", text="lon,lat,class\n179.5,1.5,a\n-179.5,2.5,NA\n\n20.5,50.5,a\n")
    other = new_visitor()
    assert arrive(other, link_of(visitor)) is None
    assert_same(visitor, other)
    assert (other.state.dataset.classes, other.state.dataset.rows) == (("a", "", "a"), (2, 3, 5))
    assert other.state.settings.metric == "great-circle"
    assert "do not match" in arrive(other, with_data(classes=["a"]))


def test_an_older_link_to_the_servers_file_opens_with_its_letters(new_visitor):
    served = read_dataset(KEPT["file"], "mine.csv", max_points=9, max_bytes=None).dataset
    visitor = new_visitor(Setup(served, Settings()))
    assert arrive(visitor, KEPT["link_to_served_file"]) is None
    assert (visitor.state.dataset.names, visitor.state.run.preference) == (tuple("ABCDE"), -9)


def test_older_kept_data_keep_their_letters_and_edits_when_read_again(visitor):
    def do(command, **arguments):
        visitor.session.handle(Message(do=command, arguments=arguments, kept=KEPT["contents"]))
        assert visitor.state.notice is None
        return visitor.state.dataset

    do("arrive", width=800, height=420, stored={"own": json.dumps([KEPT["record"]])})
    assert do("choose_example", key=json.loads(KEPT["record"])["own"]).names == tuple("ACDE")
    do("open_tab", tab="data")
    assert "Role of kind" in visitor.slots()["panel"]
    assert do("use_column", column="z", role="columns").points[:, 2].tolist() == [
        2.5,
        1.5,
        7.5,
        6.5,
    ]
    dataset = do("use_column", column="kind", role="class_column")
    assert (dataset.names, dataset.classes) == (tuple("ACDE"), tuple("ppqq"))
    assert dataset.rows == (2, 4, 5, 6)
