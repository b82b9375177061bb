"""The built-in examples stay the same, can be drawn, and do what their notes say."""

import zlib
from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.datasets import load_digits, load_iris

from aplab.app.data.catalog import EXAMPLES, example
from aplab.app.data.examples import word_coverage
from aplab.app.data.scoring import agreement
from aplab.app.data.settings import Settings, Similarities
from aplab.engine import similarities

SIZED = [key for key, entry in EXAMPLES.items() if entry.default_size]

# Shared links rebuild their data from key, size and seed: a change here breaks them.
CHECKSUMS = {
    "groups": 3901988108,
    "unequal": 4119045823,
    "uniform": 1855081714,
    "moons": 878698281,
    "rings": 1709735706,
    "grid": 112478742,
    "outliers": 1535052721,
    "line": 122924006,
    "digits": 4288704971,
    "sentences": 935305780,
    "genes": 59824188,
    "travel": 2367153098,
    "iris": 1995534009,
}


def start_run(dataset, settings):
    return Similarities(dataset, settings).start_run(settings)


def checksum(key):
    total = 0
    for size, seed in [(None, 0), (60, 1), (500, 7)]:
        data = example(key, size, seed)
        values = data.similarity if data.points is None else data.points
        total = zlib.crc32(repr(values.tolist()).encode(), total)
    return total


def started(data, **changes):
    return start_run(
        data, Settings(**{"metric": data.metric, "preference": data.preference} | changes)
    )


def finished(key, seed=0, **changes):
    run = started(example(key, seed=seed), **changes).run()
    assert run.converged
    return run


def closest_pixels(points):
    return pdist(points).min() / (np.ptp(points, axis=0) / (740, 380)).max()


def is_same_partition(labels, classes):
    return len(set(zip(labels, classes, strict=True))) == len(set(labels)) == len(set(classes))


@pytest.mark.parametrize("key", EXAMPLES)
def test_data_never_change(key):
    assert checksum(key) == CHECKSUMS[key]


@pytest.mark.parametrize("key", EXAMPLES)
def test_example_is_described_shared_and_read_only(key):
    data = example(key)
    assert data.title == EXAMPLES[key].title
    assert len(data.title) <= 20
    assert 0 < len(data.note) <= 90
    assert len(set(data.names)) == len(data)
    assert data is example(key, EXAMPLES[key].default_size, seed=0)
    for array in (data.points, data.similarity, data.places):
        assert array is None or (len(array) == len(data) and not array.flags.writeable)


@pytest.mark.parametrize(
    ("key", "size", "message"),
    [("clouds", None, "no example"), *[("groups", n, "2 to 2,000") for n in (0, 1, 2001, 2.5)]],
)
def test_bad_request_is_refused(key, size, message):
    with pytest.raises(ValueError, match=message):
        example(key, size)


def test_fixed_data_ignore_size_and_seed():
    assert example("iris", 30, 4) is example("iris")
    assert example("line", 30) is example("line")


@pytest.mark.parametrize("key", SIZED)
def test_every_size_gives_that_many_rounded_points(key):
    for size in [*range(2, 12), 151, 2000]:
        points = example(key, size).points
        assert points.shape == (size, 2)
        assert np.array_equal(points, points.round(2))
        assert (np.ptp(points, axis=0) <= (15, 8.5)).all()


@pytest.mark.parametrize("key", SIZED)
def test_markers_have_room(key):
    assert closest_pixels(example(key).points) >= 48
    for seed in range(5):
        for size in (10, 45, 60):
            assert closest_pixels(example(key, size, seed).points) > 26


@pytest.mark.parametrize("key", [*SIZED, "line"])
def test_another_seed_gives_other_points(key):
    assert not np.array_equal(example(key).points, example(key, seed=1).points)


def test_three_exemplars_emerge_one_after_another():
    counts = [len(snapshot.exemplars) for snapshot in started(example("groups"))]
    assert list(dict.fromkeys(counts)) == [0, 1, 2, 3]
    run = finished("groups")
    assert 40 <= run.iteration <= 70
    assert is_same_partition(run.labels, np.repeat(range(3), [7, 8, 6]))


def test_only_the_wide_group_is_split():
    wide, *small = (set(part) for part in np.split(finished("unequal").labels, [20, 26]))
    assert len(wide) > 1
    assert [len(labels - wide) for labels in small] == [1, 1]


def test_preference_decides_how_uniform_scatter_is_cut():
    low, usual, high = (finished("uniform", preference=p).exemplars for p in (-100, None, -3))
    assert 1 < len(low) < len(usual) < len(high)


def test_moons_and_the_outer_ring_are_cut():
    assert all(len(set(moon)) > 1 for moon in np.split(finished("moons").labels, 2))
    assert len(set(finished("rings").labels[:24])) > 2


def test_order_decides_between_equally_good_answers_on_the_grid():
    runs = [finished("grid", seed) for seed in range(3)]
    answers = {
        frozenset(map(tuple, example("grid", seed=seed).points[run.exemplars]))
        for seed, run in enumerate(runs)
    }
    assert len(answers) > 1
    assert [run.net_similarity for run in runs] == pytest.approx([runs[0].net_similarity] * 3, 1e-4)


def test_outliers_stand_alone_until_that_costs_more_than_joining():
    labels = finished("outliers").labels
    assert [Counter(labels)[outlier] for outlier in (18, 19)] == [1, 1]
    assert not {18, 19} & set(finished("outliers", preference=-60).exemplars)


def test_line_is_the_worked_example():
    assert example("line").points.tolist() == [[0], [1], [3], [7], [8], [10]]
    assert finished("line").exemplars.tolist() == [1, 4]


def test_other_lines_are_small_whole_numbers_without_ties():
    for seed in range(1, 50):
        points = example("line", seed=seed).points
        assert set(points.ravel()) <= set(range(17))
        assert (np.diff(points.ravel()) > 0).all()
        assert all(len(set(row)) == 6 for row in similarities(points))


def test_digits_are_the_public_pictures_and_each_digit_gets_an_exemplar():
    public = load_digits()
    digit_of = dict(zip(map(tuple, public.data), public.target, strict=True))
    digits = [digit_of[tuple(picture)] for picture in example("digits").points]
    assert is_same_partition(finished("digits").labels, digits)


def test_a_long_sentence_covers_a_short_one_but_not_the_reverse():
    coverage = word_coverage(["The bee flies.", "Bees, flies and wasps hum."])
    assert coverage.tolist() == [[0, 0], [-2, 0]]


def test_summary_has_the_fullest_sentence_of_each_topic():
    run, topics = finished("sentences"), np.split(np.array(example("sentences").sentences), 3)
    assert is_same_partition(run.labels, np.repeat(range(3), 5))
    summary = [example("sentences").sentences[k] for k in run.exemplars]
    assert summary == [max(topic, key=len) for topic in topics]


def test_correlation_finds_the_gene_patterns_and_distance_does_not():
    patterns = np.repeat(range(4), 10)
    assert is_same_partition(finished("genes").labels, patterns)
    assert not is_same_partition(finished("genes", metric="sqeuclidean").labels, patterns)


def test_travel_is_slower_uphill_and_uses_only_links_that_exist():
    data, labels = example("travel"), finished("travel").labels
    valley, peak = data.names.index("Wellfoot"), data.names.index("Highcairn")
    assert data.similarity[valley, peak] < data.similarity[peak, valley]
    assert np.isneginf(data.similarity).any()
    assert np.isfinite(data.similarity[range(len(data)), labels]).all()
    assert len(set(labels)) == 3
    assert max(map(len, data.names)) <= 9


def test_setosa_stands_apart_and_the_other_irises_mix():
    assert np.array_equal(example("iris").points, load_iris().data)
    labels = finished("iris").labels
    setosa, versicolor, virginica = (set(part) for part in np.split(labels, 3))
    assert len(set(labels)) == 3
    assert len(setosa - versicolor - virginica) == len(setosa) == 1
    assert versicolor & virginica


@pytest.mark.parametrize("key", ["groups", "unequal", "moons", "rings"])
@pytest.mark.parametrize("size", [2, 7, 300])
def test_every_point_of_a_drawn_set_has_a_class(key, size):
    assert len(example(key, size).classes) == size


@pytest.mark.parametrize(
    ("key", "least"), [("groups", 1), ("genes", 1), ("digits", 0.9), ("iris", 0.7)]
)
def test_the_known_classes_are_what_the_run_finds(key, least):
    dataset = example(key)
    settings = Settings(dataset.preference, metric=dataset.metric)
    labels = Similarities(dataset, settings).start_run(settings).run().labels
    assert agreement(dataset, labels) >= least
