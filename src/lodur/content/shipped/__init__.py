"""The source of the content that ships with Lodur. A store writes it out, and reads it back like any other."""

from lodur.content.documents import Document
from lodur.content.shipped.clinic import CLINIC
from lodur.content.shipped.handheld import HANDHELD
from lodur.content.shipped.objects import OBJECTS
from lodur.content.shipped.puppets import PUPPETS, SPECIES
from lodur.content.shipped.supplies import SUPPLIES
from lodur.content.shipped.temple import OPEN_GROUND, TEMPLE
from lodur.content.shipped.terrace import TERRACE
from lodur.content.shipped.wharf import WHARF
from lodur.content.shipped.yard import YARD


def shipped_documents() -> list[Document]:
    """In the order in which they are offered. The sandbox opens on the first level."""
    return [*SPECIES, *PUPPETS, *OBJECTS, *SUPPLIES, *HANDHELD, YARD, CLINIC, TEMPLE, TERRACE, WHARF, OPEN_GROUND]
