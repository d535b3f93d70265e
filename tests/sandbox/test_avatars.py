"""A character that is dropped on the page becomes a sort of puppet."""

import json
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
from avatars.figures import each_sample, figure, json_of, with_texture
from PIL import Image
from sandbox.player import Player

import lodur
from lodur.content import AvatarDocument, ContentStore, PuppetDocument
from lodur.motion import Transforms, read_avatar
from lodur_harness.cli import main
from lodur_harness.sandbox.content.importing import documents_in
from lodur_harness.sandbox.recording import recorder
from lodur_harness.sandbox.simulation import performance
from lodur_harness.server.protocol.scene import AvatarModel, Catalogue, Done, Download
from lodur_harness.server.protocol.shared import Pause, Scrub
from lodur_harness.server.protocol.tools import (
    Delete,
    DeleteContent,
    FetchAvatar,
    Import,
    Launch,
    Redo,
    RenameContent,
    RestoreContent,
    SaveLevel,
    SavePerformance,
    SaveRecording,
    SaveSort,
    Undo,
    Upload,
)


def painted(colour="lime", **options):
    Image.new("RGB", (2, 2), colour).save(png := BytesIO(), "PNG")
    return with_texture(figure(**options), png.getvalue())


def upload(player, files):
    for index, (name, content) in enumerate(files.items()):
        player.do(Upload(name, content if isinstance(content, bytes) else json.dumps(content).encode(), not index))


def drop(player, files):
    upload(player, files)
    player.do(Import())
    return sort_entry(player, player.last(Done).sort)


def sort_entry(player, name):
    return next(each for each in player.last(Catalogue).sorts if each.name == name)


def model(player, key):
    """The avatar that the page is sent."""
    player.do(FetchAvatar(key))
    (file := player.store.folder / "sent.glb").write_bytes(player.last(AvatarModel).glb)
    return read_avatar(file)


def drawn(avatar, skin):
    """The transforms that the page makes of a skin."""
    rows, moved = np.hstack(avatar.rest), np.frombuffer(skin.nodes, "<f4").reshape(-1, 11)
    rows[moved[:, 0].astype(int)] = moved[:, 1:]
    return Transforms(*np.split(rows, [3, 7], axis=1))


def downloaded(player, command, name):
    player.do(command)
    (file := player.store.folder / name).write_bytes(player.last(Download).content)
    return file


def performers(file):
    """The number of joints under each top node of an export that has any."""
    tree = json_of(file)

    def size(node):
        return 1 + sum(map(size, tree["nodes"][node].get("children", [])))

    return {tree["nodes"][top]["name"]: size(top) - 1 for top in tree["scenes"][0]["nodes"] if size(top) > 1}


def seconds_in(file):
    tree = json_of(file)
    return tree["accessors"][tree["animations"][0]["samplers"][0]["input"]]["max"][0]


@pytest.fixture
def robot(player):
    return drop(player, {"Robot.gltf": painted(legs=1.1, unit=0.01, rolled=True)})


def test_a_dropped_character_is_a_sort_of_its_own_height_whose_bones_follow_the_puppet(player, robot):
    joe = player.puppet(1, 2, sort="Robot", facing=1.0)
    player.wait(0.5)
    assert (robot.height, joe.height) == pytest.approx((1.825, 1.825))
    avatar = model(player, robot.avatar)
    assert Image.open(BytesIO(avatar.meshes[0].texture)).getpixel((0, 0)) == (0, 255, 0)
    assert player.last(AvatarModel).metres_per_unit == pytest.approx(0.01)
    joints = avatar.joint_positions(drawn(avatar, player.drawn(joe.name).skin))
    for region in ("head", "hand_l", "foot_r"):
        assert joints[region] == pytest.approx(player.where(joe.name, region), abs=0.1)
    assert player.drawn(player.puppet(-2).name).skin is None


def test_a_severed_limb_leaves_the_body_and_is_drawn_where_it_lies_even_once_its_owner_has_gone(player, robot):
    joe = player.puppet(sort="Robot")
    avatar = model(player, robot.avatar)
    player.strike("sever", joe.name, "shin_l")
    player.wait(1)
    body = avatar.joint_positions(drawn(avatar, player.drawn(joe.name).skin))
    assert body["foot_l"] == pytest.approx(body["thigh_l"], abs=0.002)
    player.do(Delete(joe.name))
    (limb,) = player.frame.limbs
    loose = avatar.joint_positions(drawn(avatar, limb.skin))
    assert loose["head"] == pytest.approx(loose["thigh_l"], abs=0.002)
    assert loose["foot_l"] == pytest.approx(player.where(limb.name, "foot_l"), abs=0.1)


def test_a_saved_level_keeps_its_characters_and_their_limbs_through_a_rename_and_a_restart(player, robot, tmp_path):
    joe = player.puppet(sort="Robot")
    player.strike("sever", joe.name, "hand_r")
    player.do(SaveLevel("Lab"), RenameContent("puppet", "Robot", "Android"))
    later = Player(tmp_path, "Lab")
    assert later.drawn(joe.name).sort == "Android"
    assert {each.skin.avatar for each in (*later.frame.puppets, *later.frame.limbs)} == {robot.avatar}
    assert model(later, robot.avatar).height == pytest.approx(robot.height, abs=0.001)


def test_an_avatar_goes_to_the_trash_with_the_last_sort_that_uses_it_and_comes_back(player, robot):
    player.do(SaveSort(player.puppet(sort="Robot").name, "Tuned"), DeleteContent("puppet", "Robot"))
    assert sort_entry(player, "Tuned").avatar == robot.avatar
    player.do(DeleteContent("puppet", "Tuned"))
    assert player.store.names("avatar") == []
    assert model(player, robot.avatar).bones["head"] == "mixamorig:Head"  # for the puppet that is still there
    player.do(RestoreContent(player.last(Catalogue).trash[0].number))
    assert sort_entry(player, "Tuned").avatar == robot.avatar


def test_saving_a_level_stores_again_a_character_that_was_deleted_under_it(player, robot, tmp_path):
    joe = player.puppet(sort="Robot")
    player.do(DeleteContent("puppet", "Robot"), SaveLevel("Lab"))
    assert Player(tmp_path, "Lab").drawn(joe.name).skin.avatar == robot.avatar


def test_another_character_of_the_same_name_replaces_nothing(player, robot):
    other = drop(player, {"Robot.gltf": painted("red")})
    assert other.name == "Robot 2"
    assert other.avatar != sort_entry(player, "Robot").avatar == robot.avatar


def test_a_gltf_may_come_with_its_files_in_a_zip_and_a_vrm_keeps_its_table_of_bones(player):
    tree = painted(naming=None)
    tree["images"] = [{"uri": "textures/my%20skin.png"}]
    swapped = [{"bone": "head", "node": 5}]  # its neck, which no other rule would choose
    tree["extensions"] = {"VRM": {"humanoid": {"humanBones": swapped}}}
    Image.new("RGB", (2, 2), "blue").save(png := BytesIO(), "PNG")
    with ZipFile(archive := BytesIO(), "w") as files:
        files.writestr("hero/Zoë.vrm", json.dumps(tree))
        files.writestr("hero/textures/my skin.png", png.getvalue())
    sort = drop(player, {"hero.zip": archive.getvalue()})
    avatar = model(player, sort.avatar)
    assert (sort.name, avatar.bones["head"], avatar.meshes[0].texture) == ("Zoë", "#5", png.getvalue())


@each_sample
def test_a_real_character_is_stored_as_it_was_read(sample):
    avatar = read_avatar(sample)
    stored = AvatarDocument.of(avatar, "Sample").avatar()
    assert (stored.names, stored.bones) == (avatar.names, avatar.bones)
    for (was, _), (now, _) in zip(avatar.vertices(avatar.rest), stored.vertices(stored.rest), strict=True):
        assert now == pytest.approx(was, abs=1e-6)


def naming_a_file(uri):
    return painted() | {"images": [{"uri": uri}]}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.glb": b"nonsense"}, "a.glb: it is not a glTF file"),
        ({"a.glb": b"glTF\2\0\0\0\xff\xff\0\0"}, "a.glb: it is cut short"),
        ({"a.fbx": b"Kaydara FBX Binary"}, "a character that is exported as .glb"),
        ({"a.gltf": figure(), "b.vrm": figure()}, "2 characters here: a.gltf, b.vrm"),
        ({"a.gltf": naming_a_file("skin.png")}, "a.gltf needs skin.png. Drop all of the character's files"),
        ({"a.gltf": naming_a_file("../content.cc")}, "a.gltf needs content.cc"),
        ({"a.gltf": naming_a_file("https://example.invalid/a.png")}, "and no URL"),
        ({"a.gltf": figure() | {"extensionsRequired": ["EXT_meshopt_compression"]}}, "EXT_meshopt_compression"),
        ({"a.gltf": figure(without=["forearm_l", "hand_l"])}, "`lodur content import FILE --bone upper_arm_l=NAME`"),
    ],
)
def test_a_file_that_is_no_character_is_refused_with_the_cause_and_stores_nothing(player, files, words):
    upload(player, files)
    refusal = player.refusal(Import())
    assert words in refusal
    assert "/tmp" not in refusal
    assert not (player.store.folder / "content.cc").exists()


def test_a_drop_with_any_one_value_spoilt_is_imported_or_refused_in_words():
    def places(tree):
        for key, each in tree.items() if isinstance(tree, dict) else enumerate(tree[:2]):
            yield tree, key
            yield from places(each) if isinstance(each, dict | list) else ()

    tree, deep, outcomes = painted(), {}, set()
    for _ in range(400):
        deep = {"aTexture": deep}
    tree["materials"][0]["extensions"] = {"KHR_materials_sheen": {"sheenColorTexture": {"index": 0}}}
    for holder, key in list(places(tree)):
        whole = holder[key]
        for holder[key] in (-1, "\ud800", deep):
            try:
                outcomes.add(len(documents_in({"a.gltf": json.dumps(tree).encode()})))
            except ValueError as error:
                assert b"\n" not in str(error).encode()
                outcomes.add("refused")
        holder[key] = whole
    assert outcomes == {"refused", 2}  # a sort and its avatar


def test_a_character_may_be_larger_than_a_level_up_to_its_own_limit(player):
    player.do(Upload("a.glb", bytes(32 * 2**20), first=True))
    assert "A character can have at most 32 MB" in player.refusal(Upload("a.glb", b"1"))


def test_a_stored_avatar_that_cannot_be_read_is_a_mannequin_and_the_page_is_told_why(tmp_path):
    ContentStore(tmp_path).put(AvatarDocument("Junk", glb=b"junk"), PuppetDocument("Broken", avatar="Junk"))
    player = Player(tmp_path)
    assert player.drawn(player.puppet(sort="Broken").name).skin is None
    refusal = player.refusal(FetchAvatar(sort_entry(player, "Broken").avatar))
    assert refusal.startswith("The avatar 'Junk' cannot be used: it is not a glTF file")
    assert player.last(AvatarModel).glb == b""


def test_the_command_line_imports_a_character_with_the_bones_that_it_is_told(tmp_path):
    (file := tmp_path / "a.gltf").write_text(json.dumps(figure()))
    options = ["--name", "Hero", "--bone", "head=mixamorig:Neck", "--data", str(tmp_path)]
    assert main(["content", "import", str(file), *options]) == 0
    store = ContentStore(tmp_path)
    assert store.get("avatar", store.get("puppet", "Hero").avatar).avatar().bones["head"] == "mixamorig:Neck"


@pytest.mark.parametrize("has_room", [True, False])
def test_a_recording_replays_and_carries_its_characters_if_they_fit(player, robot, has_room, monkeypatch, capsys):
    monkeypatch.setattr(recorder, "MOST_AVATAR_BYTES", 10**6 * has_room)
    joe = player.puppet(sort="Robot")
    ann = player.puppet(1, 1, sort=drop(player, {"Blue.gltf": painted("blue", legs=0.8)}).name)
    player.wait(0.2)
    file = downloaded(player, SaveRecording(), "run.replay")
    export, film = file.with_suffix(".glb"), file.with_suffix(".png")
    assert main(["replay", str(file), "--export", str(export), *["--film", str(film)] * has_room]) == 0
    assert "The replay matched" in capsys.readouterr().out
    assert performers(export) == dict.fromkeys([joe.name, ann.name], 24 if has_room else 17)
    if has_room:
        red, green, blue = np.array(Image.open(film).convert("RGB"), int).transpose(2, 0, 1)
        assert np.count_nonzero(green > 100 + np.maximum(red, blue)) > 200
        assert np.count_nonzero(blue > 100 + np.maximum(red, green)) > 200


def test_the_download_has_everyone_who_was_there_each_on_its_own_character(player, robot):
    joe, ann = player.puppet(sort="Robot").name, player.puppet(2).name
    player.strike("sever", joe, "hand_l")
    player.wait(0.5)
    player.do(Delete(ann))
    player.puppet(-2, sort="Robot", name=ann)
    player.wait(0.5)
    file = downloaded(player, SavePerformance(), "take.glb")
    assert performers(file) == {joe: 24, ann: 17, f"{joe} arm_l": 24, f"{ann} 2": 24}
    assert seconds_in(file) == pytest.approx(1, abs=0.001)


def test_the_download_holds_the_pose_that_was_drawn(player, robot):
    joe = player.puppet(1, 1, sort="Robot", facing=2.0)
    joe.want(lodur.Reach("hand_r", (0.8, 1.4, 1.3)))
    player.wait(1)
    tree = json_of(downloaded(player, SavePerformance(), "take.glb"))
    content = (player.store.folder / "take.glb").read_bytes()
    buffer = content[28 + int.from_bytes(content[12:16], "little") :]
    shown = drawn(model(player, robot.avatar), player.drawn(joe.name).skin)
    (animation,) = tree["animations"]
    turns = [each for each in animation["channels"] if each["target"]["path"] == "rotation"]
    assert len(turns) >= 16
    for channel in turns:
        view = tree["bufferViews"][tree["accessors"][animation["samplers"][channel["sampler"]]["output"]]["bufferView"]]
        last = np.frombuffer(buffer, "<f4", 4, view["byteOffset"] + view["byteLength"] - 16)
        assert abs(np.roll(last, 1) @ shown.rotation[channel["target"]["node"]]) == pytest.approx(1, abs=1e-5)


def test_the_download_is_of_the_latest_seconds_up_to_the_moment_shown(player, monkeypatch):
    def seconds():
        return seconds_in(downloaded(player, SavePerformance(), "take.glb"))

    monkeypatch.setattr(performance, "KEPT_S", 2.0)
    player.puppet()
    player.wait(2.4)
    player.thing("Crate", 3)
    player.wait(0.6)
    assert seconds() == pytest.approx(2, abs=0.001)
    player.do(Scrub(2.0))
    assert seconds() == pytest.approx(1, abs=0.001)
    player.do(Scrub(3.0), Undo(), Pause(False))
    player.wait(0.1)
    assert seconds() == pytest.approx(1.5, abs=0.001)
    player.do(Redo())
    assert seconds() == pytest.approx(2, abs=0.001)


def test_with_no_motion_the_download_says_so(player):
    player.wait(0.1)
    assert "Place a puppet" in player.refusal(SavePerformance())
    player.do(Launch("starve"))
    assert "has no bodies" in player.refusal(SavePerformance())
