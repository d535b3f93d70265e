"""A big game makes no call for each character, and gets just what it would have got by making them."""

import numpy as np
import pytest

import lodur

COUNT = 6
SLOTS = np.arange(COUNT)
NO_DIRECTIONS = np.zeros((COUNT, 3))


def crowd_of(count=COUNT, **options):
    crowd = lodur.Crowd(capacity=count + 2, seed=1, **options)
    for index in range(count):
        crowd.spawn(f"number {index}", resolve=index / count)
    return crowd


def test_a_named_stimulus_for_many_is_felt_as_it_would_be_one_by_one():
    singly, at_once = crowd_of(), crowd_of()
    intensities, directions, regions = np.linspace(0, 1, COUNT), np.eye(3)[SLOTS % 3] * 2, SLOTS - 1
    for each, intensity, direction, region in zip(singly, intensities, directions, regions, strict=True):
        where = None if region < 0 else lodur.REGIONS[region]
        each.feel(lodur.Named("shot", region=where, intensity=intensity, direction=direction, source="rifle"))
    at_once.report_named("shot", SLOTS, intensities, directions, regions, source="rifle")
    for crowd in (singly, at_once):
        crowd.run(0.5)
    assert at_once.read("pain").max() > 0 and np.array_equal(singly.targets, at_once.targets)
    assert singly.events() == at_once.events()


@pytest.mark.parametrize("crawling", [False, True])
def test_sending_many_somewhere_in_every_frame_is_the_same_as_telling_each(crawling):
    singly, at_once = crowd_of(), crowd_of()
    points, pulls = np.c_[SLOTS + 3, SLOTS, 0 * SLOTS], np.linspace(0.5, 1, COUNT)
    for frame in range(40):
        points[0, 1] = frame // 20
        for each in singly:
            each.want(lodur.GoTo(points[each.slot], crawling), pulls[each.slot])
        at_once.go_to(SLOTS, points, pulls, crawling)
        for crowd in (singly, at_once):
            crowd.tick(1 / 60)
    assert at_once["number 5"].objective == lodur.GoTo((8, 5, 0), crawling)
    assert singly.snapshot() == at_once.snapshot()


def test_every_reading_is_that_of_each_character_and_an_empty_slot_reads_nothing():
    crowd = crowd_of()
    crowd["number 1"].cut("chest", 0.8)
    crowd["number 2"].feel(lodur.Impact("head", 60))
    crowd["number 3"].feel(lodur.Heat("hand_r", celsius=70))
    crowd.remove("number 4")
    crowd.run(2)
    with pytest.raises(ValueError, match=r"Choose from: .*pain") as refusal:
        crowd.read("mood")
    for name in str(refusal.value).split("Choose from: ")[1].rstrip(".").split(", "):
        values = crowd.read(name)
        assert len(values) == crowd.capacity and not values[4].any()
        for each in crowd:
            wanted, found = getattr(each, name), values[each.slot].tolist()
            if name == "behaviour":
                found = lodur.BEHAVIOURS[found]
            assert found == (list(wanted.values()) if isinstance(wanted, dict) else wanted)


def test_event_rows_drain_the_same_events():
    crowd = crowd_of()
    crowd.report_named("gunshot", SLOTS, np.ones(COUNT), NO_DIRECTIONS)
    crowd["number 2"].feel(lodur.Heat("hand_r", celsius=200, source="stove"))
    crowd.run(1)
    before = crowd.snapshot()
    events, drained = crowd.events(), crowd.snapshot()
    crowd.restore(before)
    rows = crowd.event_rows()
    assert crowd.snapshot() == drained and len(crowd.event_rows()) == 0

    def number(text):
        return crowd.source_id(text) if text else 0

    assert len(events) > COUNT and rows.tolist() == [
        (
            *(each.time, crowd[each.who].slot, number(each.who), lodur.EVENT_KINDS.index(each.kind)),
            *(lodur.REGIONS.index(each.region) if each.region else -1, number(each.cause), number(each.source)),
        )
        for each in events
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda crowd: crowd.report_named("bang", [0], [1], [(0, 0, 0)]), "Choose from: gunshot"),
        (lambda crowd: crowd.report_named("shot", [0, 7], [1, 1], np.zeros((2, 3)), source="new"), "Row 1"),
        (lambda crowd: crowd.report_named("shot", [0, 1], [1, 1.1], np.zeros((2, 3))), "Row 1"),
        (lambda crowd: crowd.report_named("shot", [0], [1], [(0, np.nan, 0)]), "Row 0"),
        (lambda crowd: crowd.report_named("shot", [0], [1], [(0, 0, 0)], regions=[16]), "Row 0"),
        (lambda crowd: crowd.report_named("shot", [0], [1, 1], [(0, 0, 0)]), "intensities must have shape"),
        (lambda crowd: crowd.go_to([0, -1], np.zeros((2, 3)), [1, 1]), "Row 1"),
        (lambda crowd: crowd.go_to([0, 1], [(0, 0, 0), (np.inf, 0, 0)], [1, 1]), "Row 1"),
        (lambda crowd: crowd.go_to([0], [(0, 0, 0)], [np.nan]), "Row 0"),
        (lambda crowd: crowd.go_to([0.5], [(0, 0, 0)], [1]), "whole numbers"),
        (lambda crowd: crowd.go_to([0], [(0, 0, 0)], [1], crawling="yes"), "True or False"),
        (lambda crowd: lodur.Crowd(threads=0), "threads must be"),
    ],
)
def test_one_bad_row_refuses_the_whole_call_and_changes_nothing(call, message):
    crowd = crowd_of()
    before = crowd.snapshot()
    with pytest.raises(ValueError, match=message):
        call(crowd)
    assert crowd.snapshot() == before


def test_the_number_of_threads_changes_no_result():
    runs = set()
    for threads in (1, 2, 5):
        crowd = crowd_of(23, threads=threads)
        crowd.go_to(range(0, 23, 2), np.full((12, 3), 9), np.ones(12))
        crowd.report_named("shot", range(23), np.linspace(0, 1, 23), np.ones((23, 3)), np.arange(23) % 16)
        crowd.remove("number 7")
        crowd.tick(1 / 60)
        crowd.run(2)
        runs.add(crowd.snapshot())
    assert len(runs) == 1
