import pytest
from sandbox.player import TAB, Player

import lodur
import lodur.debug
from lodur.content.documents import Objective
from lodur_harness.server.protocol.inspector import (
    AmountInfo,
    Inject,
    Inspection,
    Plots,
    SetVariable,
    Treat,
    Tune,
    Tuning,
    Vocabulary,
    Watch,
)  # fmt: skip
from lodur_harness.server.protocol.scene import Catalogue
from lodur_harness.server.protocol.shared import Scrub
from lodur_harness.server.protocol.tools import Delete, LoadLevel, SaveLevel, SaveSort, Undo, Want


def test_a_burn_shows_in_the_body_map_every_layer_and_the_plots(player):
    joe = player.puppet()
    player.wait(1)
    player.do(Watch(joe.name), Inject(joe.name, "heat", "hand_r", 200.0))
    player.wait(0.5)
    seen, plots = player.view(Inspection), player.view(Plots)
    assert max(seen.regions, key=lambda each: each.celsius).region == "hand_r"
    assert [layer.name for layer in seen.layers] == ["perception", "reflex", "drive", "behaviour", "body"]
    assert all(layer.activity > 0.05 for layer in seen.layers)
    assert "right hand" in seen.summary
    assert (plots.series["pain"][0], plots.series["pain"][-1] > 0.1) == (0, True)
    player.do(Scrub(0.6))
    assert player.view(Plots).times[-1] <= 0.6


def test_only_the_tab_that_watches_is_sent_an_inspection_and_only_while_the_puppet_is_there(player):
    joe = player.puppet()
    player.world.join(TAB + 1)
    player.do(Watch(joe.name))
    assert [post.tab for post in player.world.view() if isinstance(post.message, Inspection)] == [TAB]
    player.do(Delete(joe.name))
    assert player.view(Inspection) is None
    player.do(Undo())
    assert player.view(Inspection).who == joe.name


def test_every_stimulus_that_is_offered_is_felt(player):
    joe = player.puppet(sort="Dummy", posture="supine")
    named = player.last(Vocabulary).stimuli
    for stimulus, amount in (("touch", 1.0), ("impact", 20.0), ("heat", 80.0), ("near", 8.0)):
        player.do(Inject(joe.name, stimulus, "forearm_l", amount))
        player.wait(0.4)
    for name in named:
        player.do(Inject(joe.name, "named", name=name))
        player.wait(0.1)
    assert {each.cause for each in player.timeline} >= {"touch", "impact", "heat", "near", *named}


def test_every_declared_kind_of_stimulus_is_offered_and_taken_at_both_ends_of_its_slider(player):
    joe = player.puppet(sort="Dummy", posture="supine")
    offered = player.last(Vocabulary).stimulus_kinds
    assert [each.name for each in offered] == list(lodur.debug.declarations().stimuli)
    # `Named` declares no typical range, so its slider comes from its limits.
    assert next(each.amount for each in offered if each.takes_name) == AmountInfo("Intensity", 0, 1, 1)
    for each in offered:
        for amount in (each.amount.low, each.amount.high) if each.amount else (1.0,):
            player.do(Inject(joe.name, each.name, "forearm_l", amount))


def test_every_declared_objective_is_offered_put_into_words_and_kept_in_a_level(player):
    name = player.puppet().name
    offered = player.last(Vocabulary).objectives
    assert [each.name for each in offered] == [
        name
        for name, each in lodur.debug.declarations().objectives.items()
        if not (each.is_steering or each.name_field)
    ]
    words = {}
    for each in offered:
        player.do(Watch(name), Want(name, Objective(each.name, (1.0, 2.0, 1.0), "hand_l")))
        wanted = player.world.simulation.crowd[name].objective
        player.do(SaveLevel("Wanting"), LoadLevel("Wanting"))
        assert player.world.simulation.crowd[name].objective == wanted
        words[each.name] = player.view(Inspection).objective
    assert words["go_to"] == "get to (1.0, 2.0)"
    assert words["reach"] == "reach out with the left hand"
    assert words["hold"] == "hold the left hand still"


def test_a_tuned_puppet_is_saved_as_a_sort_that_outlives_the_server(player, tmp_path):
    joe, other = player.puppet(sort="Jumpy"), player.puppet(y=2.0, sort="Jumpy")
    player.do(Watch(joe.name), Tune(joe.name, "resolve", 0.95), Tune(joe.name, "pain_weight", 0.1, "hand_r"))
    assert player.last(Tuning).changed == ["resolve", "pain_weight"]
    assert other.resolve == 0.1
    player.do(SaveSort(joe.name, "<b>Numb</b>"))
    assert "<b>Numb</b>" in [each.name for each in player.last(Catalogue).sorts]

    again = Player(tmp_path).puppet(sort="<b>Numb</b>")
    assert (again.resolve, again.height, dict(again.species.values)) == (0.95, joe.height, dict(joe.species.values))


def test_saving_a_sort_never_changes_a_species_that_others_use(player):
    assert "name of a species" in player.refusal(SaveSort(player.puppet().name, "human"))


def test_a_slider_s_many_steps_are_undone_as_one(player):
    joe = player.puppet()
    player.do(*(Tune(joe.name, "reaction_s", 0.3 + step / 100) for step in range(300)), Undo())
    assert joe.species.values["reaction_s"] == lodur.Species.named("human").values["reaction_s"]


def test_blood_that_is_set_low_shows_as_pallor(player):
    joe = player.puppet()
    assert player.drawn(joe.name).pallor == 0
    player.do(SetVariable(joe.name, "blood", 0.7))
    assert player.drawn(joe.name).pallor > 0.5


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (Tune("Joe", "courage", 1.0), "Unknown parameter 'courage'"),
        (Tune("Joe", "reaction_s", 99.0), "between 0.02 and 5"),
        (Tune("Joe", "reaction_s", 1.0, "hand_r"), "must be a finite number"),
        (Inject("Joe", "tickle"), "Unknown stimulus 'tickle'. Choose from: touch"),
        (Inject("Joe", "heat", "tail"), "Unknown region 'tail'"),
        (Inject("Joe", "named", name="whisper"), "Choose from: gunshot"),
        (SetVariable("Joe", "alive", 0.0), "cannot be set"),
        (Treat("Joe", "tourniquet"), "no bleeding limb"),
        (Treat("Jim", "heal"), "Unknown character 'Jim'"),
    ],
)
def test_a_mistake_in_the_inspector_names_its_cause(player, command, words):
    player.puppet()
    assert words in player.refusal(command)
