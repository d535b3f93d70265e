"""Poses the avatars of puppets and loose limbs for the page."""

import hashlib
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import lodur
from lodur.content import AvatarDocument
from lodur.content.documents import MOST_PUPPETS
from lodur.motion import Avatar, PuppetPose, limb_pose, write_avatar
from lodur_harness.inspector.commands import limb_of
from lodur_harness.sandbox.physics.spawning import REFERENCE
from lodur_harness.sandbox.physics.world import PhysicsWorld
from lodur_harness.server.protocol.scene import AvatarModel, Skin
from lodur_harness.text import printable

STANDING_HEIGHT_M = 1.75  # of the page's shapes
_MOST_CACHED = 2 * MOST_PUPPETS
_PELVIS = lodur.REGIONS.index("pelvis")


@lru_cache(_MOST_CACHED)
def key_of(document: AvatarDocument) -> str:
    return hashlib.sha256(document.glb).hexdigest()[:16]


def avatar_of(document: AvatarDocument | None) -> Avatar | None:
    """Returns None for an avatar that cannot be used, whose puppets are then mannequins."""
    found = document and _read(document)
    return found if isinstance(found, Avatar) else None


def skin_of(document: AvatarDocument, pose: PuppetPose) -> Skin | None:
    avatar = avatar_of(document)
    return Skin(key_of(document), _moved_nodes(avatar, pose)) if avatar else None


def pose_of_limb(physics: PhysicsWorld, bodies: dict[str, int]) -> PuppetPose:
    limb = limb_of(next(iter(bodies)))
    assert limb
    height = physics.state.limbs[min(bodies.values())].height
    return limb_pose(limb, physics.data.qpos[physics.limb_span(bodies)], height)


def model_of(document: AvatarDocument) -> AvatarModel:
    """The file is written afresh, so that the page loads only what has been checked, with the nodes in our order."""
    avatar = _read(document)
    if isinstance(avatar, str):
        raise ValueError(avatar)
    with TemporaryDirectory() as folder:
        write_avatar(avatar, file := Path(folder, "avatar.glb"))
        glb = file.read_bytes()
    hips = np.array(REFERENCE.segments[_PELVIS].joint_in_parent) * STANDING_HEIGHT_M / REFERENCE.height
    standing = PuppetPose(np.zeros(len(lodur.MUSCLES)), hips, np.array([1.0, 0, 0, 0]))
    standing.height, standing.missing = STANDING_HEIGHT_M, np.zeros(len(lodur.REGIONS), np.int64)
    return AvatarModel(key_of(document), glb, avatar.metres_per_unit, _moved_nodes(avatar, standing))


@lru_cache(_MOST_CACHED)
def _read(document: AvatarDocument) -> Avatar | str:
    """Returns the avatar, or why it cannot be used. A bad one would otherwise be read again in every frame."""
    try:
        return document.avatar()
    except ValueError as error:
        return printable(str(error))


def _moved_nodes(avatar: Avatar, pose: PuppetPose) -> bytes:
    rows = np.concatenate(avatar.transforms(pose), axis=1)
    moved = np.flatnonzero((rows != np.concatenate(avatar.rest, axis=1)).any(axis=1))
    return np.concatenate([moved[:, None], rows[moved]], axis=1, dtype="<f4").tobytes()
