import json

import pytest
from PIL import Image

from lodur_harness.bench import frames, native, plot, scenes, timing
from lodur_harness.bench.core import busy_crowd
from lodur_harness.cli import main


def test_the_benchmarked_crowd_is_really_busy():
    crowd = busy_crowd(8)
    crowd.run(3)
    assert {each.behaviour for each in crowd} >= {"stand", "hold", "reach", "clutch", "crawl"}
    assert max(each.strain for each in crowd) > 0.2 and min(each.blood for each in crowd) < 1


def test_the_bench_gives_each_figure_with_its_target(capsys):
    assert main(["bench", "--json", "--only", "severing"]) == 0
    figure = json.loads(capsys.readouterr().out)["severing_ratio"]
    assert figure["value"] > 0 and figure["met"] == (figure["value"] <= figure["at_most"])


@pytest.mark.parametrize(
    ("activity", "behaviour", "least_m", "most_m"),
    [
        ("standing", "stand", 0, 0.05),
        ("walking", "walk", 0.5, 2),
        ("crawling", "crawl", 0.1, 1),
        ("dead", "dead", 0, 0),
    ],
)
def test_the_benchmarked_puppets_do_what_their_row_says(activity, behaviour, least_m, most_m):
    stage = scenes.fill(scenes.empty_stage(1), activity, 1)
    (puppet,) = stage.crowd
    start = stage.body(puppet, "pelvis").xpos[0]
    scenes.play(stage, 60)
    assert puppet.behaviour == behaviour
    assert least_m <= abs(stage.body(puppet, "pelvis").xpos[0] - start) <= most_m


def test_a_baseline_that_does_not_repeat_the_run_is_refused(monkeypatch):
    controls = timing._controls
    monkeypatch.setattr(timing, "_controls", lambda model, data: controls(model, data)[1:])
    with pytest.raises(RuntimeError, match="no baseline"):
        timing.time_frames(scenes.fill(scenes.empty_stage(1), "walking", 1), frames=10, plays=1)


def test_frames_are_given_by_layer_in_a_table_as_json_and_in_a_plot(capsys, monkeypatch, tmp_path, request):
    request.addfinalizer(frames.timed.cache_clear)
    for name, value in {"FRAMES_AND_PLAYS": {1: (10, 1), 2: (10, 1)}, "FEW": 1, "MANY": 2, "BUSY": 2}.items():
        monkeypatch.setattr(frames, name, value)
    monkeypatch.setattr(plot, "COUNTS", [1, 2])
    monkeypatch.setattr(plot, "LABELS", ["1", "2"])
    assert main(["bench", "--only", "frame", "--json", "--plot", str(tmp_path / "frames.png")]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert figures["frame_1_ratio"]["at_most"] == 1.3 and figures["physics_1_us"]["value"] > 0
    assert all(figures[f"{layer}_2_walking_us"]["value"] > 0 for layer in ("sense", "core", "policy", "targets"))
    assert Image.open(tmp_path / "frames.png").width > 600
    assert main(["bench", "--only", "frame"]) == 0
    assert "2 crawling" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "message"), [(["--plot", "frames.gif"], ".png"), (["--plot", "frames.png", "--only", "core"], "'frame'")]
)
def test_a_plot_that_cannot_be_made_is_refused_before_any_measuring(capsys, monkeypatch, tmp_path, flags, message):
    monkeypatch.chdir(tmp_path)
    assert main(["bench", *flags]) == 2
    assert message in (said := capsys.readouterr().err) and "Measuring" not in said


def test_an_unknown_part_is_answered_with_the_choices(capsys):
    assert main(["bench", "--only", "gpu"]) == 2
    assert "Choose from: core" in capsys.readouterr().err


def test_the_native_library_is_timed_only_on_the_run_that_python_makes(export_folder, monkeypatch):
    library = next(export_folder.glob("lib/*/*lodur.*"))
    assert [each.at_most for each in native.figures_of(library, 8) if each.value > 0] == [None, 1, 1]
    monkeypatch.setattr(native, "_TOLD", [[]])
    with pytest.raises(RuntimeError, match="did not repeat"):
        native.figures_of(library, 8)
