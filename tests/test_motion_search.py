import numpy as np
import pytest

from lodur.core.model import motions
from lodur_harness.cli import main


def test_the_search_finds_a_roll_and_its_mirror_image_from_the_initial_guess(tmp_path):
    from lodur.training.search.cma_es import search_into_file

    costs = list(search_into_file(tmp_path / "found.json", "no_legs roll_left", generations=12, seed=1))
    found = motions.read_motions(tmp_path / "found.json")[motions.NO_LEGS]
    assert np.mean(costs[-4:]) < np.mean(costs[:4])
    assert found[motions.ROLL_LEFT].any() and found[motions.ROLL_RIGHT].any() and not found[motions.AHEAD].any()


@pytest.mark.parametrize(("motion", "message"), [("legless", "Choose from: intact ahead"), ("intact left", "first")])
def test_a_motion_that_cannot_be_searched_for_is_refused(tmp_path, capsys, motion, message):
    assert main(["search-motions", str(tmp_path / "found.json"), "--only", motion]) == 2
    assert message in capsys.readouterr().err and not list(tmp_path.iterdir())
