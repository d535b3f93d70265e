import pytest
from physiology.bedside import exert, imbalance, life_story, run_until, sample, wraps

import lodur
from lodur import debug

RESTING_BURN = lodur.Species.named("being").values["glucose_burn"][0]


def test_a_being_starts_with_every_organ_at_its_baseline(pip):
    assert [(organ.oxygen, organ.glucose, organ.activity) for organ in pip.organs] == [(0.5, 0.5, 0.25)] * 5
    assert pip.organs.stomach.track == (0.0,) * 8


def test_a_being_rests_at_64_and_a_half_beats_14_breaths_and_3_waves_a_minute(crowd, pip):
    def phases():
        return pip.beat_phase, pip.breath_phase, debug.variables(pip)["wave_phase"].value

    beats, breaths, waves = map(wraps, zip(*sample(crowd, phases, 61, every_s=0.25), strict=True))
    assert pip.heart_bpm == pytest.approx(64.5, abs=1)
    assert beats == pytest.approx(65.5, abs=2)
    assert 12 <= breaths <= 16 and 12 <= pip.breaths_per_minute <= 16
    assert waves == 3


def test_its_rate_eases_toward_the_formula(crowd, pip):
    exert(pip, 0.15)
    pip.think(3000)
    crowd.run(45)
    oxygen = sum(max(0.5 - organ.oxygen, 0) for organ in pip.organs) / 5
    glucose = sum(max(0.5 - organ.glucose, 0) for organ in pip.organs) / 5
    rate = 1.0 + 0.1 * oxygen + 0.1 * glucose + 0.2 * pip.organs.muscle.activity + 0.1 * pip.organs.brain.activity
    assert rate > 1.2
    assert sum(pip.heart_drivers.values()) == pytest.approx(60 * rate)
    assert pip.heart_bpm == pytest.approx(60 * rate, rel=0.005)  # the goal is still rising
    before = pip.heart_bpm
    debug.step_beat(pip)
    assert pip.heart_bpm == pytest.approx(before + 0.2 * (sum(pip.heart_drivers.values()) - before))


def test_unfed_it_gets_hungry_then_dies_and_its_beat_stops(crowd, pip):
    assert 60 < run_until(crowd, lambda: pip.hungry) < 180
    run_until(crowd, lambda: not pip.alive)
    assert 5 * 60 < crowd.time < 20 * 60
    assert (pip.heart_bpm, pip.breaths_per_minute, pip.cause_of_death) == (0, 0, "starvation")
    assert life_story(crowd) == [("passed_out", "starvation"), ("died", "starvation")]

    at_death = debug.variables(pip)
    pip.feed(1.0)
    crowd.run(600)
    assert debug.variables(pip) == at_death


def test_fed_once_a_minute_it_lives_for_a_week(crowd, pip):
    for _ in range(7 * 24 * 60):
        pip.feed(1.0)
        crowd.run(60)
        assert not pip.hungry
    assert pip.conscious and crowd.events() == []
    assert pip.heart_bpm == pytest.approx(64.5, abs=2)
    assert imbalance(pip) < 1e-5


def test_one_helping_ends_its_hunger(crowd, pip):
    run_until(crowd, lambda: pip.hungry)
    pip.feed(1.0)
    crowd.run(60)
    assert not pip.hungry


def test_food_moves_along_all_eight_slots_and_what_is_left_is_lost(crowd, pip):
    pip.feed(1.0)
    tracks = sample(crowd, lambda: pip.organs.stomach.track, 170)
    fullest = [track.index(max(track)) for track in tracks if max(track) > 0.05]
    assert fullest == sorted(fullest) and set(fullest) == set(range(8))
    assert tracks[-1] == (0.0,) * 8
    assert 0.02 < pip.ledger.glucose.spill < 0.5


def test_digestion_costs_oxygen(crowd, pip):
    fasting = crowd.spawn("fasting", "being")
    pip.feed(1.0)
    crowd.run(60)
    assert pip.ledger.oxygen.burn > fasting.ledger.oxygen.burn + 0.1


def test_most_of_a_glut_passes_through(crowd, pip):
    for _ in range(60):
        pip.feed(1.0)
        crowd.run(20)
    assert pip.ledger.glucose.spill > 0.7 * pip.ledger.glucose.intake


def test_a_second_helping_waits_its_turn_and_too_many_are_refused(crowd, pip):
    pip.feed(1.0)
    pip.feed(1.0)
    crowd.run(2)
    assert 0 < pip.organs.stomach.track[0] < 1
    crowd.run(10)
    assert pip.organs.stomach.waiting > 0.8
    pip.feed(2.0)
    before = crowd.snapshot()
    with pytest.raises(ValueError, match=r"cannot take 1 more food.*limit is 3"):
        pip.feed(1.0)
    assert crowd.snapshot() == before
    crowd.run(80)
    assert pip.organs.stomach.waiting == 0


def test_a_token_costs_seven_and_a_half_per_cent_of_the_brains_resting_beat(crowd, pip):
    idler = crowd.spawn("idler", "being")
    pip.think(tokens=200)
    activity = sample(crowd, lambda: pip.organs.brain.activity, 6)
    assert max(activity) == pytest.approx(1.0)
    assert pip.organs.brain.glucose < idler.organs.brain.glucose - 0.01
    assert pip.heart_bpm > idler.heart_bpm + 1
    crowd.run(5)
    assert pip.organs.brain.activity == 0.25
    assert pip.ledger.glucose.thought == pytest.approx(200 * 0.075 * RESTING_BURN)


def test_the_cost_of_thought_really_leaves_the_body_beat_for_beat(crowd, pip):
    idler = crowd.spawn("idler", "being")
    pip.think(100)
    for _ in range(3):
        debug.step_beat(pip), debug.step_beat(idler)
    extra = idler.ledger.glucose.stored - pip.ledger.glucose.stored
    assert 0.05 <= extra / 100 / RESTING_BURN <= 0.10


def test_the_debt_of_a_flood_of_tokens_is_capped(crowd, pip):
    pip.feed(2.0)
    pip.think(10**9)
    crowd.run(120)
    assert pip.conscious and pip.organs.brain.activity == 0.25
    assert pip.ledger.glucose.thought == pytest.approx(4000 * 0.075 * RESTING_BURN)


@pytest.mark.parametrize("species", ["being", "human"])
def test_arousal_raises_brain_activity_and_the_beat(crowd, species):
    one = crowd.spawn("one", species)
    resting = one.heart_bpm
    one.feel(lodur.Named("explosion"))
    crowd.run(10)
    assert one.organs.brain.activity > 0.27
    assert one.heart_bpm > resting + 1.5
