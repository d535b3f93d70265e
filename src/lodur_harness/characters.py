"""Turns a user's character file into content: a sort of puppet, and the avatar that draws it."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from lodur.content import AvatarDocument, Document, PuppetDocument

SUFFIXES = (".glb", ".gltf", ".vrm")


def character_documents(file: Path, name: str | None = None, bones: Mapping[str, str] | None = None) -> list[Document]:
    """Returns a sort of the character's own height, and then its avatar."""
    from lodur.motion import read_avatar

    avatar = read_avatar(file, bones=bones)
    stem = " ".join("".join(filter(str.isprintable, file.stem)).split())[:50].rstrip() or "Character"
    about = f"From {stem}{file.suffix}."
    stored = AvatarDocument.of(avatar, stem, about)
    stored.avatar()  # so that a copy which cannot be read back is never kept
    # Named by its contents, it never replaces another character, and a store that is shared does not clash.
    stored = replace(stored, name=f"{stem} {hashlib.sha256(stored.glb).hexdigest()[:8]}")
    sort = PuppetDocument(stem if name is None else name, about, height=round(avatar.height, 3), avatar=stored.name)
    return [sort, stored]
