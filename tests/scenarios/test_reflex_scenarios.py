import numpy as np
import pytest
from hosts.suite import each_host_name
from playing import each_public_level

from lodur_harness.scenarios import start


def measure(name, level=None, host="mujoco", **settings):
    return start(name, settings=settings, level=level, host=host).play().measures()


def assert_a_clean_flinch(measures):
    assert 0.06 <= measures["withdrawal_latency_s"] <= 0.15
    assert measures["clear_after_half_second_m"] >= 0.1
    assert measures["stayed_up"]


@each_host_name
@pytest.mark.parametrize("side", ["below", "above", "left", "right", "ahead"])
def test_a_hand_is_off_hot_metal_in_time_whichever_side_it_is_on(side, host):
    assert_a_clean_flinch(measure("hot-plate", side=side, host=host))


@each_host_name
@each_public_level
def test_the_hot_plate_works_in_a_level_that_someone_else_wrote(level, host):
    assert_a_clean_flinch(measure("hot-plate", level, host))


@each_host_name
def test_a_milder_plate_takes_longer_and_a_warm_one_never_fires(host):
    hot, mild, warm = (measure("hot-plate", host=host, celsius=celsius) for celsius in (200, 55, 35))
    assert mild["withdrawal_latency_s"] > hot["withdrawal_latency_s"]
    assert "contact_s" in warm and "withdrawal_latency_s" not in warm


def test_a_scenario_finds_the_floor_of_a_cluttered_room(tmp_path):
    (tmp_path / "room.xml").write_text("""<mujoco><worldbody>
        <geom type="box" size="6 6 .1" pos="0 0 .9"/><geom type="box" size="6 6 .1" pos="0 0 4.1"/>
        <geom name="plate" type="cylinder" size="1 2" pos="0 0 2"/></worldbody></mujoco>""")
    run = start("hot-plate", level=tmp_path / "room.xml").play()
    assert run.site.origin[2] == pytest.approx(1)
    assert_a_clean_flinch(run.measures())


def test_a_level_with_no_ground_is_refused(tmp_path):
    (tmp_path / "void.xml").write_text("<mujoco/>")
    with pytest.raises(ValueError, match="no clear, flat ground"):
        start("poke", level=tmp_path / "void.xml")


@each_host_name
def test_the_first_poke_makes_it_jump_and_the_tenth_is_weaker(host):
    measures = measure("poke", host=host)
    assert measures["first_jump_m"] >= 0.03 and measures["stayed_up"]
    assert measures["last_jump_m"] < measures["first_jump_m"] / 2


@each_host_name
def test_a_weak_will_is_out_of_the_box_within_a_second(host):
    measures = measure("pain-box", host=host, resolve=0.1)
    assert measures["came_out"] and measures["held_s"] < 1


@each_host_name
def test_a_strong_will_holds_on_with_a_visible_tremor_and_then_breaks(host):
    run, heights = start("pain-box", host=host), []
    while not run.first("resolve_broke"):
        run.step()
        heights.append(run.probes()["hand_height_m"])
    assert np.ptp(heights[-60:]) > 0.015 > 5 * np.ptp(heights[135:150])
    measures = run.play().measures()
    assert measures["came_out"] and 5 <= measures["held_s"] < 60 and measures["stayed_up"]


@each_host_name
def test_cool_the_box_midway_and_the_hand_stays(host):
    assert not measure("pain-box", host=host, cool_after_s=6, seconds=40)["came_out"]


@each_host_name
def test_drop_the_pull_and_the_hand_comes_out(host):
    assert 4 < measure("pain-box", host=host, drop_pull_after_s=4)["held_s"] < 4.6


@pytest.mark.parametrize("bearing", [0, 45, -45])
def test_the_arms_are_up_before_the_ball_arrives(bearing):
    measures = measure("thrown-ball", bearing_degrees=bearing)
    assert measures["arms_up_lead_s"] > 0.05 and not measures["hit_the_head_first"] and measures["stayed_up"]


def test_a_gunshot_startles_first_and_draws_a_look_later():
    measures = measure("gunshot")
    assert measures["startle_latency_s"] < 0.15 and measures["look_latency_s"] >= 0.2
    assert measures["head_turn_degrees"] > 40 and measures["adrenaline"] > 0.5 and measures["stayed_up"]
