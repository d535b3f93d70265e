import csv
import json
import lzma
from dataclasses import replace

import numpy as np
import onnx
import pytest
import torch
from promises import RELEASED

import lodur
from lodur.body import PdRagdoll, Rig, Tracker
from lodur.body.policy import SHIPPED_FOLDER, Policy
from lodur.body.tracking.observation import LAYOUTS
from lodur.body.tracking.record import WALK, WORKED
from lodur.core.model.targets import CLIMBING, GAITS, RUNNING, WALKING
from lodur.training import recipes, start_training
from lodur.training.engines.mujoco_engine import MujocoEngine
from lodur.training.engines.simd_engine import SimdEngine
from lodur.training.engines.state import WORLD
from lodur.training.envs import reference_motions
from lodur.training.envs.dances import dance
from lodur.training.envs.env import STAND_RAD
from lodur.training.envs.reference_motions import reference_table
from lodur.training.envs.reset_states import reset_states
from lodur.training.learning.export import read_policy
from lodur.training.learning.network import Network, mirror_of
from lodur.training.learning.ppo import PpoTrainer
from lodur.training.learning.settings import Settings
from lodur.training.learning.stored_names import first_release_fields, restored_batch
from lodur_harness.cli import main

ROUND = 24 * 64


def train(folder, rounds, *more, skill="walk"):
    words = ["--out", folder, "--steps", rounds * ROUND, "--envs", 64, "--jobs", 1, *more]
    return main(["train", skill, *map(str, words)])


def commands_in(file):
    return json.loads(next(each.value for each in onnx.load(file).metadata_props if each.key == "lodur.commands"))


def test_ppo_learns_what_is_rewarded():
    knees = [list(WORKED[WALK]).index(lodur.MUSCLES.index(f"knee_{side}")) for side in "lr"]
    errors = []

    def paying_for_bent_knees(collect, requests):
        for batch, rollout in map(collect, requests):
            errors.append(np.abs(rollout.means[..., knees] - 0.5).mean())
            rewards = -np.square(rollout.actions[..., knees] - 0.5).sum(axis=-1)
            yield batch, rollout._replace(rewards=rewards)

    trainer = PpoTrainer(Settings("walk", envs=64, discount=0.0), reference_table([]))
    for _ in range(15):
        trainer.iterate(paying_for_bent_knees)
    assert errors[-1] < 0.5 * errors[0]


def test_a_run_writes_curves_and_a_policy_that_plays(tmp_path):
    assert train(tmp_path, 3) == 0
    with (tmp_path / "walk.csv").open() as table:
        assert [int(row["steps"]) for row in csv.DictReader(table)] == [ROUND, 2 * ROUND, 3 * ROUND]
    assert (tmp_path / "walk.png").stat().st_size > 10_000
    assert commands_in(tmp_path / "walk.onnx") == [f"lodur train walk --steps {3 * ROUND} --envs 64"]
    assert main(["run", "shove", "--policies", str(tmp_path), "--set", "seconds=2"]) == 0


def test_a_run_that_is_stopped_and_resumed_ends_as_one_that_was_not(tmp_path):
    steady = ["--noise", 0.3, 0.3, "--target-kl", 0.02, 0.02]  # since a schedule depends on --steps
    assert train(tmp_path / "whole", 4, *steady) == 0
    assert train(tmp_path / "parts", 2, *steady) == train(tmp_path / "parts", 4, *steady) == 0
    whole, parts = (onnx.load(tmp_path / name / "walk.onnx").graph for name in ("whole", "parts"))
    assert whole == parts


def test_a_checkpoint_is_built_on_but_never_overwritten_by_another_run(tmp_path, capsys):
    assert train(tmp_path, 1) == 0
    checkpoint = tmp_path / "walk.checkpoint"
    kept = checkpoint.read_bytes()
    assert train(tmp_path, 2, "--seed", 5) == 2 and "other settings: seed" in capsys.readouterr().err
    assert train(tmp_path, 1, "--from", checkpoint, skill="hop") == 0 and checkpoint.read_bytes() == kept
    assert [command.split()[2] for command in commands_in(tmp_path / "hop.onnx")] == ["walk", "hop"]
    Tracker(1, tmp_path)
    checkpoint.write_bytes(kept[:5000])
    assert train(tmp_path, 2) == 2 and "damaged" in capsys.readouterr().err


def test_the_first_release_s_environments_are_restored_by_name(tmp_path):
    (file := tmp_path / "walk.checkpoint").write_bytes(
        lzma.decompress((RELEASED / "training/walk.checkpoint.xz").read_bytes())
    )
    stored = torch.load(file, weights_only=True)["pupils"][0].numpy().view(first_release_fields("walk"))
    (batch,) = start_training("walk", tmp_path, envs=8)._trainer.batches
    assert np.array_equal(batch.envs["rng_state"], stored["dice"])
    assert np.array_equal(batch.envs["pose"], stored["pose"])
    assert batch.envs["shove_level_ns"].min() >= 40


def test_environments_that_lack_a_field_keep_their_curriculum_and_start_new_episodes():
    (fresh,) = PpoTrainer(Settings("walk", envs=8), reference_table([])).batches
    stored = np.array([(90.0, 3.0)] * 8, [("shove_level_ns", "f8"), ("age_s", "f8")])
    batch = restored_batch(fresh, stored, np.zeros((8, 1)))
    assert batch.envs["shove_level_ns"].tolist() == [90] * 8
    assert not batch.envs["age_s"].any()
    assert batch.observations is None


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["fly"], "Choose from: walk, rise, hop"),
        (["walk", "--steps", "nan"], "--steps"),
        (["walk", "--steps", "0"], "--steps"),
        (["walk", "--envs", "10"], "multiple of 8"),
        (["walk", "--noise", "0", "1"], "--noise"),
        (["walk", "--clip", "missing.bvh"], "missing.bvh"),
        (["hop", "--clip", "missing.bvh"], "Only the walk"),
        (["walk", "--from", "missing.checkpoint"], "missing.checkpoint"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(tmp_path, capsys, words, complaint):
    assert main(["train", *words, "--out", str(tmp_path / "out")]) == 2
    assert complaint in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_a_network_treats_left_and_right_alike_and_exports_as_it_computes():
    torch.manual_seed(0)
    outputs = ["knee_l", "knee_r", "waist_lean"]
    network, rows = Network(LAYOUTS[WALK], outputs), torch.randn(16, len(LAYOUTS[WALK]))
    network.fit_normaliser(rows)
    actions, mirrored = (network(*network.normalise(each)).detach() for each in (rows, rows @ mirror_of(LAYOUTS[WALK])))
    assert actions.abs().max() > 1e-3 and torch.allclose(actions @ mirror_of(outputs), mirrored, atol=1e-5)
    assert network.weights().act(rows.numpy()) == pytest.approx(actions.numpy(), abs=1e-5)


def test_the_simd_engine_keeps_close_to_mujoco():
    simd = reset_states()[2580:2596].copy()  # nearly standing
    reference = simd.copy()
    SimdEngine(simd, soles_only=False).step(60)
    MujocoEngine(reference).step(60)
    gaps = np.abs(simd["pose"] - reference["pose"])
    assert np.median(gaps[:, :3].max(axis=1)) < 0.01 and np.median(gaps[:, 7:].max(axis=1)) < 0.06


def test_a_network_that_is_given_more_inputs_computes_what_it_did():
    names, outputs = LAYOUTS[WALK], [lodur.MUSCLES[muscle] for muscle in WORKED[WALK]]
    kept = [index for index, name in enumerate(names) if not name.startswith(("head.", "target_velocity."))]
    old, new = Network([names[index] for index in kept], outputs), Network(names, outputs)
    rows = torch.randn(16, len(names))
    old.fit_normaliser(3 * rows[:, kept] + 1)
    new.load_by_name(old.state_dict(), [names[index] for index in kept])
    assert torch.allclose(new(*new.normalise(rows)), old(*old.normalise(rows[:, kept])), atol=1e-5)


@pytest.mark.parametrize("gait", range(len(GAITS)), ids=GAITS)
def test_each_expert_of_a_shipped_policy_can_be_trained_further_from_its_file(gait):
    experts = read_policy(SHIPPED_FOLDER / "walk.onnx", WALK)
    expert, weights = experts[gait], experts[gait].weights()
    network = Network(expert.inputs, [lodur.MUSCLES[muscle] for muscle in WORKED[WALK]])
    network.load_weights(weights)
    rows = np.random.default_rng(1).normal(size=(16, len(expert.inputs))) / weights.scale + weights.mean
    policy = Policy(SHIPPED_FOLDER / "walk.onnx", WALK, 16)
    first = sum(len(experts[each].inputs) for each in range(gait))
    policy.observations[:, first : first + len(expert.inputs)] = rows
    policy.observations[:, gait - len(GAITS)] = 1.0
    policy.decide(16)
    actions = network(*network.normalise(torch.from_numpy(rows).float())).detach().numpy()
    assert actions == pytest.approx(policy.actions, abs=2e-3)
    assert expert.commands[-1].startswith(f"lodur train {GAITS[gait]}")


def test_training_one_gait_leaves_the_other_experts_as_they_were(tmp_path):
    assert train(tmp_path, 1, skill="climb") == 0
    first = read_policy(tmp_path / "walk.onnx", WALK)
    assert train(tmp_path, 1, skill="run") == 0
    shipped, second = (read_policy(folder / "walk.onnx", WALK) for folder in (SHIPPED_FOLDER, tmp_path))
    for one, other, are_equal in [
        (second[WALKING], shipped[WALKING], True),
        (second[CLIMBING], first[CLIMBING], True),
        (second[CLIMBING], shipped[CLIMBING], False),
        (second[RUNNING], shipped[RUNNING], False),
    ]:
        assert np.array_equal(one.layers[-1][0], other.layers[-1][0]) == are_equal


@pytest.mark.parametrize("overhang_m", [0.05, 0.17])
def test_a_foot_that_overhangs_a_step_holds_or_tips_in_the_simd_engine_as_in_mujoco(overhang_m):
    simd = np.zeros(8, WORLD)
    (ragdoll := PdRagdoll(1)).fit(0, Rig())
    simd["drives"] = np.stack(ragdoll.follow(STAND_RAD[None], np.ones((1, len(STAND_RAD)))), axis=1)
    simd["size"] = simd["mass_scale"] = simd["present"] = simd["friction"] = simd["step_count"] = 1.0
    simd["timestep_s"] = 1 / 240
    simd["hill_m"], simd["riser_m"], simd["tread_m"] = 1.0, 0.2, 0.3
    simd["pose"] = [-1.0 + 0.071 - overhang_m, 0.0, 1.123, 1.0, 0.0, 0.0, 0.0, *STAND_RAD]  # its heels over the edge
    reference = simd.copy()
    SimdEngine(simd, soles_only=True).step(100)
    MujocoEngine(reference).step(100)
    assert simd["pose"][0, :3] == pytest.approx(reference["pose"][0, :3], abs=0.02)
    assert (reference["pose"][0, 2] < 1.11) == (overhang_m > 0.1)


def test_no_load_in_the_simd_engine_is_negative_however_the_legs_thrash():
    simd, random = np.zeros(64, WORLD), np.random.default_rng(1)
    simd["size"] = simd["mass_scale"] = simd["present"] = simd["friction"] = 1.0
    simd["timestep_s"], simd["pose"] = 1 / 180, [0.0, 0.0, 0.92, 1.0, 0.0, 0.0, 0.0, *STAND_RAD]
    (ragdoll := PdRagdoll(1)).fit(0, Rig())
    simd["drives"] = np.stack(ragdoll.follow(STAND_RAD[None], np.ones((1, len(STAND_RAD)))), axis=1)
    engine = SimdEngine(simd, soles_only=True)
    for _ in range(20):
        simd["drives"][:, 0] = STAND_RAD + random.normal(0, 0.5, (len(simd), len(STAND_RAD)))
        engine.step(1)
        assert simd["touch_n"].min() >= 0
        assert simd["touch_n"].max() > 0


def test_a_policy_is_reproduced_from_nothing_with_no_shipped_expert_in_it(tmp_path, monkeypatch):
    small = [each._replace(settings=replace(each.settings, envs=8, mujoco_envs=0), clips=()) for each in recipes.STAGES]
    monkeypatch.setattr(recipes, "STAGES", small)
    monkeypatch.setattr(reference_motions, "DANCES", 2)
    assert main(["reproduce", "walk", "--out", str(tmp_path), "--share", "1e-9", "--jobs", "1"]) == 0
    experts = read_policy(tmp_path / "walk.onnx", WALK)
    for gait, name in enumerate(GAITS):
        lineage = ("walk", name, "climb" if name == "lift" else name)
        stages = [each.settings.skill for each in small if each.settings.skill in lineage]
        assert [command.split()[2] for command in experts[gait].commands] == stages
        assert all("--steps 1 " in command for command in experts[gait].commands)
    Tracker(1, tmp_path)


def test_reproducing_names_the_clips_that_it_lacks_before_it_trains(tmp_path, capsys):
    (tmp_path / "09_01_run.bvh").touch()
    assert main(["reproduce", "hop", "--out", str(tmp_path / "out"), "--clips", str(tmp_path)]) == 2
    complaint = capsys.readouterr().err
    assert "02_03_jog.bvh" in complaint
    assert "09_01_run" not in complaint
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("seed", range(4))
def test_a_made_up_dance_always_has_a_foot_on_the_floor(seed):
    ankles = dance(seed).joint_positions()[:, [lodur.REGIONS.index("foot_l"), lodur.REGIONS.index("foot_r")], 2]
    assert ankles.min(axis=1) == pytest.approx(0.06, abs=0.015)
