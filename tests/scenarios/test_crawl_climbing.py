"""Crawling over kerbs, stairs and slopes."""

import numpy as np
import pytest
from playing import frames, positions, stage_with

import lodur
from lodur_harness.scenarios import start

HUMAN = lodur.Species.named("human")
NEVER_CLIMBS = HUMAN.derive("never climbs", climb_tries=0)


def block(height):
    return f'<geom type="box" size="5 9 {height / 2}" pos="6.5 0 {height / 2}"/>'


def crawl(things, goal, seconds, **traits):
    """Yields where its regions are on each frame."""
    stage = stage_with(things)
    joe = stage.spawn("joe", posture="prone", resolve=0.9, **traits)
    joe.want(lodur.GoTo(goal, crawling=True), 1.0)
    joe.follow_waypoints([])  # so that it goes straight at what a planner would lead it round
    return (positions(stage, joe) for _ in frames(stage, seconds))


@pytest.mark.parametrize("ground", ["kerb", "stairs", "ramp"])
@pytest.mark.parametrize("without", ["nothing", "leg_r"])
def test_it_crawls_up_and_down_most_courses(without, ground):
    settings = {"way": "crawling", "without": without, "ground": ground, "seconds": 100}
    assert sum(start("course", seed, settings).play().measures()["crossed"] for seed in (11, 12, 13)) >= 2


@pytest.mark.parametrize("without", [(), ("leg_l",), ("arm_r",)])
def test_it_climbs_a_kerb_that_stops_the_level_crawl(without):
    def gets_up(species):
        hips = lodur.REGIONS.index("pelvis")
        return any(at[hips, 0] > 1.7 for at in crawl(block(0.2), (5, 0, 0), 25, without=without, species=species))

    assert gets_up(HUMAN)
    assert not gets_up(NEVER_CLIMBS)


@pytest.mark.parametrize("without", [(), ("leg_l",), ("arm_r",), ("leg_l", "leg_r")])
def test_on_level_ground_it_turns_and_crawls_as_if_it_had_no_climb(without):
    ends = [list(crawl("", (-4, 2, 0), 10, without=without, species=each))[-1] for each in (HUMAN, NEVER_CLIMBS)]
    assert np.array_equal(*ends)


def test_it_gives_up_climbing_a_wall_and_goes_along_it():
    chest = lodur.REGIONS.index("chest")
    assert any(abs(at[chest, 1]) > 1.5 for at in crawl(block(2.0), (5, 0, 0), 60, without=("leg_l",)))
