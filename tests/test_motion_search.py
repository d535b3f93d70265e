import json

import numpy as np
import pytest
from playing import play, positions, stage_with

import lodur
from lodur.core.model import motions
from lodur_harness.cli import main


def test_the_search_finds_a_roll_and_its_mirror_image_from_the_initial_guess(tmp_path):
    from lodur.training.search.cma_es import search_into_file

    costs = list(search_into_file(tmp_path / "found.json", "no_legs roll_left", generations=12, seed=1))
    found = motions.read_motions(tmp_path / "found.json")[motions.NO_LEGS]
    assert np.mean(costs[-4:]) < np.mean(costs[:4])
    assert found[motions.ROLL_LEFT].any() and found[motions.ROLL_RIGHT].any() and not found[motions.AHEAD].any()


@pytest.fixture
def file_without_climbs(tmp_path):
    stored = json.loads(motions.SHIPPED_FILE.read_text())
    stored["motions"] = {name: motion for name, motion in stored["motions"].items() if "climb" not in name}
    (file := tmp_path / "level.json").write_text(json.dumps(stored))
    return file


def test_the_search_adds_a_climb_and_its_turns_and_keeps_the_rest(file_without_climbs):
    from lodur.training.search.initial_guesses import mirrored

    assert main(["search-motions", str(file_without_climbs), "--only", "intact climb", "--generations", "2"]) == 0
    found = motions.read_motions(file_without_climbs)
    straight, left, right = found[motions.INTACT, motions.CLIMB :]
    assert straight[motions.RATE] > 0
    assert left != pytest.approx(right, abs=0.01)
    assert mirrored(left, half_a_cycle=True) == pytest.approx(right, abs=0.002)
    assert np.array_equal(found[:, : motions.CLIMB], motions.shipped_motions()[:, : motions.CLIMB])


def test_with_a_table_that_has_no_climbs_a_blocked_crawler_veers(file_without_climbs, monkeypatch):
    monkeypatch.setattr("lodur.api.species.shipped_motions", lambda: motions.read_motions(file_without_climbs))
    stage = stage_with('<geom type="box" size="2 9 .1" pos="3.5 0 .1"/>')
    joe = stage.spawn("joe", posture="prone", species=lodur.Species("level"))
    joe.want(lodur.GoTo((4, 0, 0), crawling=True), 1.0)
    play(stage, 26)
    x, y, _ = positions(stage, joe)[lodur.REGIONS.index("pelvis")]
    assert x < 1.5
    assert abs(y) > 0.5


@pytest.mark.parametrize(
    ("motion", "message"),
    [("legless", "Choose from: intact ahead"), ("intact left", "first"), ("intact climb", "first")],
)
def test_a_motion_that_cannot_be_searched_for_is_refused(tmp_path, capsys, motion, message):
    assert main(["search-motions", str(tmp_path / "found.json"), "--only", motion]) == 2
    assert message in capsys.readouterr().err and not list(tmp_path.iterdir())
