import pytest
from physiology.bedside import available, imbalance, life_story, run_until, sample

import lodur


def test_a_fall_from_standing_bruises_but_neither_bleeds_nor_knocks_out(crowd, joe):
    for region, impulse in [("pelvis", 60), ("chest", 50), ("head", 20)]:
        joe.feel(lodur.Impact(region, impulse))
    crowd.run(10)
    assert set(joe.wounds) == {"pelvis", "chest", "head"}
    assert all(0.05 < wound.bruise < 0.2 for wound in joe.wounds.values())
    assert joe.bleeding == 0 and joe.vigour == 1 and life_story(crowd) == []


def test_a_blow_to_the_head_stuns_for_a_few_seconds(crowd, joe):
    joe.feel(lodur.Impact("head", 28))
    crowd.run(1)
    assert joe.conscious and joe.daze > 0.5 and joe.vigour < 0.7 and available(joe)["knee_l"] < 0.85
    crowd.run(10)
    assert joe.daze == 0 and joe.vigour == 1


def test_a_harder_one_knocks_out_for_longer_and_the_same_blow_elsewhere_does_not(crowd):
    for name, region, impulse in [("hit", "head", 40), ("battered", "head", 80), ("winded", "chest", 80)]:
        crowd.spawn(name).feel(lodur.Impact(region, impulse))
    crowd.run(60)
    assert [(event.who, event.cause) for event in crowd.events() if event.kind in ("passed_out", "woke")] == [
        *[("hit", "head_blow"), ("battered", "head_blow")],
        *[("hit", "recovery"), ("battered", "recovery")],
    ]


def test_a_shot_is_felt_aches_bleeds_and_weakens_only_its_own_muscles(crowd, joe):
    joe.shoot("thigh_l", source="sniper")
    crowd.run(3)
    felt = next(event for event in crowd.events() if event.kind == "felt")
    assert (felt.region, felt.cause, felt.source) == ("thigh_l", "shot", "sniper")
    assert joe.pain > 0.4 and joe.adrenaline > 0.5 and joe.bleeding > 5 and joe.worst_region == "thigh_l"
    assert available(joe)["hip_flex_l"] < 0.6 and available(joe)["hip_flex_r"] == 1


def test_wounds_grow_with_severity_and_a_shot_goes_deeper_than_a_cut(crowd):
    scratched, slashed, shot = (crowd.spawn(name) for name in ("scratched", "slashed", "shot"))
    scratched.cut("abdomen", 0.1), slashed.cut("abdomen", 0.8), shot.shoot("abdomen", 0.8)
    crowd.run(5)
    assert scratched.pain < slashed.pain < shot.pain
    assert scratched.bleeding < slashed.bleeding < shot.bleeding


def test_a_shot_to_the_head_drops_at_once_and_kills(crowd, joe):
    joe.shoot("head")
    crowd.run(0.1)
    assert not joe.conscious
    assert life_story(crowd) == [("died", "wound")]


def test_the_region_worth_clutching_follows_pain_and_bleeding(crowd, joe):
    joe.cut("hand_l", 0.3)
    crowd.run(5)
    assert joe.worst_region == "hand_l"
    joe.bleed("thigh_r", 15)
    crowd.run(1)
    assert joe.worst_region == "thigh_r"
    joe.tourniquet("leg_r")
    crowd.run(1)
    assert joe.worst_region == "hand_l"


@pytest.mark.parametrize(("celsius", "published_s"), [(47, 1200), (49, 480), (51, 120), (55, 17), (60, 3)])
def test_skin_burns_in_about_the_published_time(crowd, joe, celsius, published_s):
    joe.feel(lodur.Heat("forearm_l", celsius))
    crowd.run(1.5)
    run_until(
        crowd, lambda: "forearm_l" in joe.wounds and joe.wounds["forearm_l"].burn >= 0.5, every_s=published_s / 50
    )
    assert published_s / 1.5 < crowd.time < published_s * 1.5


def test_warmth_never_burns(crowd, joe):
    joe.feel(lodur.Heat("chest", 42))
    crowd.run(3600)
    assert joe.wounds == {}


def test_a_bruise_heals_by_itself(crowd):
    joe = crowd.spawn("joe", tempo=100)
    joe.feel(lodur.Impact("thigh_l", 200))
    crowd.run(1)
    assert available(joe)["hip_flex_l"] < 1
    crowd.run(600)
    assert (joe.wounds, joe.pain, joe.shock, joe.worst_region) == ({}, 0, 0, None)
    assert set(available(joe).values()) == {1.0}


@pytest.mark.parametrize("limb", lodur.LIMBS)
def test_a_severed_limb_is_limp_and_leaves_a_stump_that_hurts_and_bleeds(crowd, joe, limb):
    joe.sever(limb, source="saw"), joe.sever(limb)
    crowd.run(2)
    (event,) = (event for event in crowd.events() if event.kind == "severed")
    root, trunk = ("upper_arm", "chest") if limb.startswith("arm") else ("thigh", "pelvis")
    assert (event.region, event.source, event.time) == (root + limb[-2:], "saw", 0)
    assert joe.lost_limbs == (limb,) and crowd.missing[joe.slot].sum() == 3
    assert joe.worst_region == trunk and joe.wounds[trunk].stump == pytest.approx(1)
    assert joe.pain > 0.7 and joe.bleeding > 5 and joe.adrenaline > 0.6
    limp = [muscle for muscle, share in available(joe).items() if share == 0]
    assert len(limp) == 6 and all(muscle.endswith(limb[-2:]) for muscle in limp)


def test_a_severed_limb_takes_its_wounds_with_it_and_signals_nothing(crowd, joe):
    twin = crowd.spawn("twin", joe.species)
    joe.bleed("hand_l", 9)
    joe.sever("arm_l"), twin.sever("arm_l")
    joe.feel(lodur.Heat("hand_l", 500)), joe.feel(lodur.Impact("forearm_l", 500)), joe.shoot("upper_arm_l")
    crowd.run(10)
    assert (joe.pain, joe.bleeding) == pytest.approx((twin.pain, twin.bleeding), abs=0.002)
    assert set(joe.wounds) == {"chest"} and joe.pain_by_region["hand_l"] == 0
    assert not [event for event in crowd.events() if event.kind in ("felt", "withdrawal", "startle")]


def test_bleeding_asked_of_a_lost_limb_comes_from_its_stump(joe):
    joe.sever("leg_r")
    stump = joe.bleeding
    joe.bleed("thigh_r", 10)
    assert joe.wounds["pelvis"].ml_per_s == stump + 10
    joe.tourniquet("leg_r")
    assert joe.bleeding == 0


def test_healing_cools_the_skin_that_would_burn_it_again(crowd, joe):
    joe.feel(lodur.Heat("chest", celsius=300), seconds=2)
    crowd.run(2.1)
    joe.heal()
    crowd.run(5)
    assert not joe.wounds
    assert joe.pain == 0


def test_only_healing_revives_and_it_puts_the_limbs_back(crowd, joe):
    resting = joe.heart_bpm
    joe.sever("leg_l"), joe.sever("arm_r"), joe.shoot("chest")
    run_until(crowd, lambda: not joe.alive)
    joe.transfuse(5000), joe.adrenaline_shot(), joe.tourniquet("leg_l")
    crowd.run(60)
    assert not joe.alive and joe.heart_bpm == 0
    crowd.events()

    joe.heal()
    assert (joe.alive, joe.conscious, joe.cause_of_death, joe.heart_bpm) == (True, True, None, resting)
    assert (joe.lost_limbs, joe.tourniquets, joe.wounds, joe.blood, joe.shock) == ((), (), {}, 1, 0)
    assert max(sample(crowd, lambda: joe.pain, 60)) == 0
    assert set(available(joe).values()) == {1.0} and joe.strengths.all()
    assert life_story(crowd) == [("woke", "recovery")]
    assert imbalance(joe) < 1e-9


def wounds_reported(crowd):
    return [(each.cause, each.region, each.source) for each in crowd.events() if each.kind == "wounded"]


@pytest.mark.parametrize(
    ("harm", "report"),
    [
        (lambda joe: joe.shoot("thigh_l", source="rifle"), ("shot", "thigh_l", "rifle")),
        (lambda joe: joe.cut("hand_r", 0.2, source="knife"), ("cut", "hand_r", "knife")),
        (lambda joe: joe.feel(lodur.Impact("chest", 60, source="club")), ("blow", "chest", "club")),
        (lambda joe: joe.feel(lodur.Heat("foot_l", 200, source="stove"), 8), ("burn", "foot_l", "stove")),
        (lambda joe: joe.feel(lodur.Heat("foot_l", 400, source="flash"), 0.05), ("burn", "foot_l", "flash")),
    ],
)
def test_each_wound_is_reported_once_with_what_did_it(crowd, joe, harm, report):
    for _ in range(2):
        harm(joe)
        crowd.run(20)
        assert wounds_reported(crowd) == [report]


def test_a_pounding_is_one_wound(crowd, joe):
    for _ in range(120):
        joe.feel(lodur.Impact("shin_l", 5))
        crowd.tick(1 / 60)
    assert wounds_reported(crowd) == [("blow", "shin_l", None), ("fracture", "shin_l", None)]


def test_what_does_no_harm_is_no_wound(crowd, joe):
    joe.feel(lodur.Impact("chest", 8))
    joe.feel(lodur.Heat("hand_l", 47), 2)
    joe.cut("head", 0.0)
    joe.sever("leg_l")
    joe.shoot("foot_l")
    crowd.spawn("statue", frozen=True).shoot("chest")
    crowd.run(5)
    assert wounds_reported(crowd) == []


def test_only_a_character_with_an_arm_clutches(crowd):
    for name, lost in [("one arm", ["arm_l"]), ("no arms", ["arm_l", "arm_r"])]:
        crowd.spawn(name, without=lost).cut("thigh_l", 0.6)
    crowd.run(30)
    assert {each.who for each in crowd.events() if each.cause == "clutch"} == {"one arm"}
