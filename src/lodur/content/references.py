"""A document's references. It may refer to other documents, but never to a file on the machine."""

from collections.abc import Iterator
from xml.etree import ElementTree

from lodur.content.behaviours import Launches
from lodur.content.documents import Document, LevelDocument, ObjectDocument, PuppetDocument

FOLDER_ATTRIBUTES = ("meshdir", "texturedir", "assetdir")


def dependencies(document: Document) -> list[tuple[str, str]]:
    """The documents that this one refers to, each as its kind and name."""
    match document:
        case PuppetDocument():
            return [("species", document.species), *([("avatar", document.avatar)] if document.avatar else [])]
        case ObjectDocument():
            return [("object", each.kind) for each in document.behaviours if isinstance(each, Launches)]
        case LevelDocument():
            sorts = [("puppet", each.sort) for each in document.puppets + document.limbs]
            return sorts + [("object", each.kind) for each in document.objects]
    return []


def check_self_contained(document: Document) -> None:
    """Refuses a level whose MJCF names a file that it does not carry, since MuJoCo would open any file."""
    if not (isinstance(document, LevelDocument) and document.mjcf):
        return
    try:
        root = ElementTree.fromstring(document.mjcf)
    except ElementTree.ParseError as error:
        raise ValueError(f"The MJCF of the level {document.name!r} is not XML: {error}.") from None
    outside = [each.get(name, "") for each in root.iter() for name in FOLDER_ATTRIBUTES]
    outside += [
        element.attrib[name]
        for element, name in file_attributes(root)
        if element.attrib[name] not in document.assets or element.tag in ("include", "model")
    ]
    if root.tag != "mujoco":
        raise ValueError(f"The MJCF of the level {document.name!r} does not start with <mujoco>.")
    if stray := next(filter(None, outside), None):
        raise ValueError(f"The level {document.name!r} names {stray!r}, which it does not carry. Import it instead.")


def file_attributes(root: ElementTree.Element) -> Iterator[tuple[ElementTree.Element, str]]:
    """Each attribute that names a file: `file`, and a cube map's `fileup` and so on."""
    return ((each, name) for each in root.iter() for name, value in each.items() if name.startswith("file") and value)
