"""Wrote the files in `c955800/`, with that release's `src`, `tests` and names. Never run it on that folder again.

For a later release, give it a new folder: `python tests/promises/write_files.py FOLDER`.
"""

import lzma
import re
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from being.player import BeingPlayer, lay_meadow
from motion.mannequin import clip_of
from motion.writer import NAMINGS, bvh_text
from playing import REPOSITORY
from sandbox.player import Player

from lodur.body.policy import SHIPPED_FOLDER
from lodur.content import ContentStore, LevelDocument, ObjectDocument, PuppetDocument, SpeciesDocument
from lodur.content import behaviours as does
from lodur.content.documents import Anchor, Link, Objective, PlacedObject, PlacedPuppet
from lodur.content.mjcf import level_from_mjcf
from lodur.content.values import Part
from lodur.training.learning.run import TrainingRun
from lodur.training.learning.settings import Settings
from lodur.training.workers import Workers
from lodur_harness.cli import main
from lodur_harness.sandbox import Room
from lodur_harness.server.protocol.chat import Say
from lodur_harness.server.protocol.scene import Download
from lodur_harness.server.protocol.shared import Pause, Scrub
from lodur_harness.server.protocol.tools import SaveRecording, Undo

CAIRN = '<mujoco><asset><mesh name="m" file="m.obj"/></asset><worldbody>{}</worldbody></mujoco>'.format(
    '<geom type="plane" size="9 9 1"/><geom name="cairn" type="mesh" mesh="m" pos="3 0 0"/>'
)
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


def content(folder, scratch):
    (scratch / "m.obj").write_text(TETRAHEDRON)
    (scratch / "Cairn.xml").write_text(CAIRN)
    parts = (Part("box", (0.2, 0.2, 0.2), (0, 0, 0.2), active=True),)
    ContentStore(folder).put(
        SpeciesDocument("Elf", "Feels little.", {"heat_pain_celsius": 55.0, "pain_weight": {"hand_r": 0.25}}),
        PuppetDocument("Zoe\u0308", "Her accent is decomposed.", "Elf", 0.9, height=1.6),
        PuppetDocument("Ren\u00e9", "Composed.", resolve=0.1),
        PuppetDocument("Rene\u0301", "Decomposed.", resolve=0.2),
        ObjectDocument("Brazier", "", parts, 9.0, (does.Heats(90.0), does.Burns(), does.Douses(), does.Cuts())),
        ObjectDocument("Mortar", "", parts, 9.0, (does.Launches("Brazier"), does.Explodes(), does.Shocks())),
        ObjectDocument("Shrine", "", parts, 9.0, (does.Sounds(), does.Treats("food"), does.Lures())),
        LevelDocument(
            "Glade",
            objects=(PlacedObject("Stone", "Shrine", (4, 0, 0)),),
            puppets=(PlacedPuppet("Ari", "Zoe\u0308", objective=Objective("hold"), lost_limbs=("arm_l",)),),
            links=(Link("rope", Anchor(name="Ari", region="pelvis"), Anchor(name="Stone"), 5.0),),
        ),
        level_from_mjcf(scratch / "Cairn.xml"),
    )
    (folder / "shipped.cc").unlink()


def world(folder, scratch):
    player = BeingPlayer(lay_meadow(folder))
    player.wait(2)
    player.send("NewBeing", name="Embla")
    player.send("Tune", who="Embla", parameter="hungry_below", value=0.3)
    player.send("Feed")
    player.wait(6)
    player.send("SetVariable", who="Embla", variable="blood", value=0.9)
    player.send("Say", who="Embla", text="Sit down")
    player.wait(4)
    player.world.close()


def training(folder, scratch):
    run = TrainingRun(scratch, Settings("walk", steps=192, envs=8))
    with Workers(1, None) as workers:
        run.iterate(workers)
    # The optimisers' large matrices are 1.7 MB of noise. Constant ones compress.
    for optimiser in run._trainer.optimisers:
        for memory in optimiser.state.values():
            for name, value in memory.items():
                if torch.is_tensor(value) and value.dim() == 2:
                    value.copy_(torch.eye(len(value)) if name.endswith("axes") else torch.full_like(value, 1e-6))
    run.save()
    folder.mkdir()
    for file in (run.checkpoint, run.policy):
        (folder / f"{file.name}.xz").write_bytes(lzma.compress(file.read_bytes()))


def sweep(folder, scratch):
    settings = ["--set", "celsius=60,200", "--seeds", "2"]
    assert main(["sweep", "hot-plate", *settings, "--jobs", "1", "--out", str(folder)]) == 0
    (folder / "plot.png").unlink()


def motions(folder, scratch):
    folder.mkdir()
    assert main(["search-motions", str(folder / "motions.json"), "--only", "intact ahead", "--generations", "1"]) == 0


def recording(folder, scratch):
    player = Player(scratch, room=Room(puppets=1, objects=2, links=1))
    player.puppet(name="Joe")
    player.store.put(ObjectDocument("Anvil", kilograms=50.0))
    player.thing("Anvil", 2.0, name="Anvil")
    player.carry("Joe", "hand_r", (0.3, -0.3, 1.2), 0.3)
    player.world.leave(1)
    player.do(Scrub(0.2), Say("Joe", "Raise your hand"), Pause(False))
    player.wait(0.1)
    player.strike("sever", "Joe", "shin_r")
    player.do(Undo())
    player.strike("sever", "Joe", "forearm_l")
    player.wait(0.1)
    player.tries(SaveRecording())
    folder.mkdir()
    (folder / "run.replay").write_bytes(player.last(Download).content)


def export(folder, scratch):
    assert main(["export", str(scratch / "export"), "--platform", "here"]) == 0
    folder.mkdir()
    for name in ("lodur-export.json", "include/lodur.h", "examples/hot_stove.c"):
        shutil.copy(scratch / "export" / name, folder)


def manual(folder, scratch):
    """The code of each page, with none of its prose."""
    folder.mkdir()
    shutil.copy(REPOSITORY / "examples" / "game_loop.py", folder / "game_loop.txt")
    for page in [REPOSITORY / "README.md", *REPOSITORY.glob("docs/**/*.md")]:
        blocks = re.findall(r"^```(?:python|sh|xml|csharp)\n.*?^```\n", page.read_text("utf-8"), re.S | re.M)
        if blocks:
            (folder / f"{page.stem}.txt").write_text("".join(blocks), "utf-8")


def clip(folder, scratch):
    folder.mkdir()
    (folder / "walk.bvh").write_text(bvh_text(clip_of(20), NAMINGS["biovision"]))


def policies(folder, scratch):
    shutil.copytree(SHIPPED_FOLDER, folder)


if __name__ == "__main__":
    for write in (content, world, training, policies, sweep, motions, recording, export, manual, clip):
        if (folder := Path(sys.argv[1], write.__name__)).exists():
            sys.exit(f"{folder} is there already.")
        with TemporaryDirectory() as scratch:
            write(folder, Path(scratch))
        for lock in list(folder.rglob("*.lock")):
            lock.unlink()
