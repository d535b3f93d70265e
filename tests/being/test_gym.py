"""The Gymnasium environment."""

import json
import warnings

import gymnasium
import numpy as np
import pytest
from being.painted import forage, paint_world
from being.player import MIDDLE, meadow, paint
from gymnasium.utils.env_checker import check_env, data_equivalence

from lodur_harness.being.land import Cell
from lodur_harness.cli import main
from lodur_harness.gym import ACTIONS, STATES

NAME = "lodur_harness.gym:Being-v0"


def episode(env, seed, policy, most_steps=None):
    """Each step's observation, the total reward, and the last step's `terminated`, `truncated` and `info`."""
    seen = [env.reset(seed=seed)[0]]
    total = 0.0
    while True:
        observation, reward, terminated, truncated, info = env.step(policy(seen[-1]))
        seen.append(observation)
        total += reward
        if terminated or truncated or len(seen) - 1 == most_steps:
            return seen, total, terminated, truncated, info


def at_random(seed):
    random = np.random.default_rng(seed)
    return lambda _: random.integers(len(ACTIONS))


def always(action):
    return lambda _: ACTIONS.index(action)


@pytest.mark.parametrize("is_painted", [False, True])
def test_gymnasium_s_checker_has_nothing_to_say(tmp_path, is_painted):
    with warnings.catch_warnings(action="error"):
        env = gymnasium.make(NAME, world=paint_world(tmp_path, 0) if is_painted else None, render_mode="rgb_array")
        check_env(env.unwrapped)


def test_a_seed_repeats_a_life_and_another_seed_changes_it():
    env = gymnasium.make(NAME)
    first, other, again = (episode(env, seed, at_random(0), 200)[0] for seed in (1, 2, 1))
    assert data_equivalence(first, again, exact=True)
    assert data_equivalence(first, episode(gymnasium.make(NAME), 1, at_random(0), 200)[0], exact=True)
    assert not np.array_equal(first[0]["wall"], other[0]["wall"])


def test_a_simple_policy_survives_a_whole_episode():
    _, total, terminated, truncated, info = episode(gymnasium.make(NAME), 0, forage)
    assert (total, terminated, truncated) == (3600, False, True)
    assert info["age_s"] == 3600


@pytest.mark.parametrize("seed", range(4))
def test_it_also_survives_in_a_painted_world_where_it_must_cross_a_pond(tmp_path, seed):
    seen, total, *_ = episode(gymnasium.make(NAME, world=paint_world(tmp_path, seed)), seed, forage, 900)
    assert total == 900
    assert any(each["airway_blocked"] for each in seen)


def test_an_idle_being_starves_and_a_thinking_one_sooner(meadow_folder):
    env = gymnasium.make(NAME, world=meadow_folder)
    seen, idle_total, terminated, _, info = episode(env, 0, always("stand"))
    assert terminated
    assert info["cause_of_death"] == "starvation"
    assert STATES[seen[-1]["state"]] == "dead"
    assert episode(env, 0, always("think"))[1] < 0.9 * idle_total


def test_every_observation_of_a_random_life_is_in_its_space(tmp_path):
    env = gymnasium.make(NAME, world=paint_world(tmp_path, 0))
    seen, _, terminated, *_ = episode(env, 0, at_random(0))
    assert terminated
    assert all(each in env.observation_space for each in seen)


@pytest.mark.parametrize(
    ("action", "state", "least", "most"),
    [
        ("stand", "standing", 0, 0),
        ("walk_left", "walking", -32, -30),
        ("walk_right", "walking", 30, 32),
        ("run_left", "running", -84, -78),
        ("run_right", "running", 78, 84),
        ("sit", "sitting", 0, 0),
        ("eat", "standing", 0, 0),
        ("think", "standing", 0, 0),
    ],
)
def test_an_action_lasts_one_second_and_ends_the_one_before(meadow_folder, action, state, least, most):
    cells = meadow()
    cells[:, MIDDLE - 150 : MIDDLE - 140] = Cell.SOIL  # no fruit is to be had
    paint(meadow_folder, "foreground", cells)
    env = gymnasium.make(NAME, world=meadow_folder)
    seed = next(seed for seed in range(99) if min(env.reset(seed=seed)[0]["wall"]) > 0.15)
    episode(env, seed, always("walk_left"), 1)
    before = env.unwrapped.being.position[0]
    seen, *_, info = env.step(ACTIONS.index(action))
    assert STATES[seen["state"]] == state
    assert least <= env.unwrapped.being.position[0] - before <= most
    assert info["refusal"] == ("Ask has no fruit in reach." if action == "eat" else "")


@pytest.mark.parametrize("action", [-1, 8, 1.0, "eat", None])
def test_an_unknown_action_is_answered_with_the_choices(meadow_folder, action):
    env = gymnasium.make(NAME, world=meadow_folder).unwrapped
    env.reset(seed=0)
    with pytest.raises(ValueError, match=r"Choose from: 0 \(stand\)"):
        env.step(action)


def test_a_vector_of_flattened_environments_steps(meadow_folder):
    envs = gymnasium.make_vec(NAME, 2, world=meadow_folder, wrappers=[gymnasium.wrappers.FlattenObservation])
    envs.reset(seed=0)
    seen, rewards, *_ = envs.step(np.array([ACTIONS.index("eat"), ACTIONS.index("sit")]))
    assert seen.shape == (2, 44)
    assert list(rewards) == [1, 1]


def test_the_bench_gives_the_cost_of_a_step(capsys, monkeypatch):
    monkeypatch.setattr("lodur_harness.bench.being.STEPS", 20)
    assert main(["bench", "--json", "--only", "being"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert figures["being_step_us"]["value"] * figures["being_speed"]["value"] == pytest.approx(1e6)
