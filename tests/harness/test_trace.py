"""A run's readings as a table and a plot, and its events in words."""

import csv
import math
from types import SimpleNamespace

import pytest
from matplotlib.figure import Figure
from PIL import Image

from lodur_harness.trace import Trace, write_plot, write_table
from lodur_harness.trace.captions import bursts, declared, describe, measure_in_words, newsworthy
from lodur_harness.trace.files import atomic_output, check_output
from lodur_harness.trace.plot import draw_curves, event_rows, panels_of


def event(time, kind, region=None, cause="heat", who="joe"):
    return SimpleNamespace(time=time, who=who, kind=kind, region=region, cause=cause, source=None)


def trace_of(names, probes=lambda frame: {}, events=()):
    """Three frames of the least that counts as a run, in rising pain."""
    crowd = [SimpleNamespace(name=name, behaviour="hold", pain=0.0, strain=0.25) for name in names]
    run = SimpleNamespace(name="test", seed=1, time=0.0, crowd=crowd, events=list(events))
    trace = Trace(run)
    for frame in (1, 2, 3):
        run.time, run.probes = frame / 4, lambda frame=frame: probes(frame)
        for character in crowd:
            character.pain = frame / 10
        trace.record()
    return trace


def rows_of(trace, folder):
    write_table(trace, folder / "trace.csv")
    with (folder / "trace.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_a_table_has_a_row_for_each_character_on_each_frame(tmp_path):
    rows = rows_of(trace_of(["joe", "ann"], lambda frame: {"gap_m": -frame}), tmp_path)

    assert [row["who"] for row in rows] == ["joe", "ann"] * 3
    assert rows[3] == {
        "time": "0.5",
        "who": "ann",
        "behaviour": "hold",
        "pain": "0.2",
        "strain": "0.25",
        "gap_m": "-2",
    }


def test_a_probe_with_no_value_leaves_its_cell_empty(tmp_path):
    probes = {1: {}, 2: {"gap_m": math.nan}, 3: {"gap_m": 1.5}}
    assert [row["gap_m"] for row in rows_of(trace_of(["joe"], probes.get), tmp_path)] == ["", "", "1.5"]


def test_a_probe_cannot_hide_a_reading_of_the_same_name(tmp_path):
    row = rows_of(trace_of(["joe"], lambda frame: {"pain": 7}), tmp_path)[0]
    assert (row["pain"], row["probe_pain"]) == ("0.1", "7")


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\tjoe", " =1"])
def test_a_spreadsheet_would_not_run_a_name(tmp_path, name):
    assert rows_of(trace_of([name]), tmp_path)[0]["who"] == f"'{name}"


def test_commas_quotes_and_accents_in_a_name_survive(tmp_path):
    name = 'Zoë, "the\nbrave"'
    assert rows_of(trace_of([name]), tmp_path)[0]["who"] == name


def test_one_characters_fractions_share_a_panel_and_a_crowds_are_compared():
    alone = panels_of(trace_of(["joe"], lambda frame: {"gap_m": frame}))
    assert {name: list(curves) for name, curves in alone.items()} == {
        "drive": ["pain", "strain"],
        "gap_m": ["gap_m"],
    }
    assert list(panels_of(trace_of(["joe", "ann"]))["pain"]) == ["joe", "ann"]


def test_a_crowded_plot_keeps_the_reflexes():
    events = [*(event(0, "felt", "head", who=f"extra {n}") for n in range(40)), event(1, "startle")]
    assert "joe is startled by the heat" in event_rows(events)


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_plot_marks_events_whatever_the_characters_are_called(tmp_path):
    names = [r"$\broken{$", "_太郎"]
    write_plot(trace_of(names, events=[event(0.5, "startle", who=names[0])]), tmp_path / "plot.png")

    with Image.open(tmp_path / "plot.png") as plot:
        event_red = (214, 39, 40)
        assert event_red in {colour for _, colour in plot.convert("RGB").getcolors(1 << 20)}


@pytest.mark.parametrize(
    ("happening", "words"),
    [
        (event(0, "withdrawal", "upper_arm_l"), "joe pulls the left upper arm back from the heat"),
        (event(0, "withdrawal", "abdomen", "shot"), "joe recoils from a shot"),
        (event(0, "felt", "chest", "impact"), "joe is hit on the chest"),
        (event(0, "felt", None, "{siren}"), "joe senses {siren}"),
        (event(0, "behaviour", None, "curl_up"), "joe curls up"),
        (event(0, "behaviour", None, "stand_guard"), "joe starts to stand guard"),
        (event(0, "severed", "leg_r"), "joe loses the right leg"),
        (event(0, "wounded", "thigh_l", "shot"), "joe is shot in the left thigh"),
        (event(0, "startle", None, "electric_shock"), "joe is startled by an electric shock"),
        (event(0, "felt", None, "wasp_sting"), "joe senses wasp sting"),
        (event(0, "passed_out", "head", "head_blow"), "joe passes out from a blow to the head"),
    ],
)
def test_an_event_reads_as_plain_words(happening, words):
    assert describe(happening) == words


def test_no_event_reads_as_a_raw_name():
    tables = declared()
    causes = [*tables.behaviours, *tables.causes, *tables.named_stimuli]
    captions = [describe(event(0, kind, "upper_arm_l", cause)) for kind in tables.events for cause in causes]
    assert [each for each in captions if set(each) & set("_{}")] == []


@pytest.mark.parametrize(
    ("kind", "cause", "regions", "words"),
    [
        ("wounded", "burn", ["foot_l", "foot_r"], "joe is burnt on both feet"),
        ("wounded", "shot", ["chest", "chest", "chest"], "joe is shot in the chest, 3 times"),
        ("wounded", "cut", ["head", "hand_l", "chest", "hand_r"], "joe is cut on the head, both hands and the chest"),
        ("severed", "wound", ["thigh_l", "thigh_r"], "joe loses both legs"),
    ],
)
def test_a_burst_reads_as_one_caption(kind, cause, regions, words):
    (burst,) = bursts(event(0.1 * index, kind, region, cause) for index, region in enumerate(regions))
    assert describe(*burst) == words


def test_changes_of_state_and_later_repeats_stay_apart():
    events = [event(0, "behaviour", cause="walk"), event(1, "behaviour", cause="walk")]
    events += [event(1, "startle"), event(4, "startle")]
    assert bursts(events) == [[each] for each in events]


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("head_hit_m_s", 0.0, ("head hit", "0 m/s")),
        ("held_s", 12.5, ("held", "12.5 s")),
        ("speed", 1.2, ("speed", "1.2 m/s")),
        ("peak_bpm", 150.0, ("peak heart rate", "150 beats a minute")),
        ("timid_gave_up", 1.0, ("timid gave up", "yes")),
        ("startles", 1.0, ("startles", "1")),
    ],
)
def test_a_measure_reads_with_its_unit(name, value, words):
    assert measure_in_words(name, value) == words


def test_the_opening_posture_and_quick_repeats_are_no_news():
    opening, startle, echo, later = (
        event(0, "behaviour", cause="stand"),
        *(event(t, "startle") for t in (1, 1.1, 3)),
    )
    assert newsworthy([opening, startle, echo, later]) == [startle, later]


def test_arriving_is_news_after_a_journey_but_not_after_a_reach():
    reach, journey = event(1, "arrived", cause="reach"), event(5, "arrived", cause="go_to")
    assert newsworthy([reach, journey]) == [journey]


def test_checking_an_output_leaves_nothing_behind(tmp_path):
    check_output(tmp_path / "trace.CSV", [".csv"])
    assert not list(tmp_path.iterdir())


def test_a_file_is_replaced_only_by_a_whole_one(tmp_path):
    path = tmp_path / "trace.csv"
    path.write_text("old")

    with pytest.raises(OSError, match="disk full"), atomic_output(path) as file:
        file.write(b"half")
        raise OSError("disk full")

    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_writing_to_a_link_keeps_the_link(tmp_path):
    (tmp_path / "latest.csv").symlink_to("trace.csv")

    with atomic_output(tmp_path / "latest.csv") as file:
        file.write(b"new")

    assert (tmp_path / "latest.csv").is_symlink()
    assert (tmp_path / "trace.csv").read_text() == "new"


@pytest.mark.parametrize(
    ("name", "curve", "title", "label"),
    [("drive", "brain_oxygen", "drive", "brain oxygen"), ("heart_bpm", "joe_s", "heart rate, beats a minute", "joe_s")],
)
def test_a_plot_labels_readings_in_words_and_leaves_names_alone(name, curve, title, label):
    panel = Figure().subplots()
    draw_curves(panel, name, {curve: [(0.0, 0.5), (1.0, 0.6)]})
    assert panel.get_title("left") == title
    assert [each.get_text() for each in panel.get_legend().get_texts()] == [label]
