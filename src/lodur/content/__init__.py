"""Species, puppets, objects, levels and avatars, as versioned CultCache documents. Importing this imports no engine."""

from lodur.content.documents import (
    AvatarDocument,
    Document,
    LevelDocument,
    ObjectDocument,
    PuppetDocument,
    SpeciesDocument,
)
from lodur.content.envelopes import json_schemas
from lodur.content.fields import as_fields, describe_error, edited
from lodur.content.references import check_self_contained, dependencies
from lodur.content.store import ContentStore, data_folder, read_documents, write_documents
from lodur.content.store_file import DamagedStoreError

__all__ = [
    "AvatarDocument",
    "ContentStore",
    "DamagedStoreError",
    "Document",
    "LevelDocument",
    "ObjectDocument",
    "PuppetDocument",
    "SpeciesDocument",
    "as_fields",
    "check_self_contained",
    "data_folder",
    "dependencies",
    "describe_error",
    "edited",
    "json_schemas",
    "read_documents",
    "write_documents",
]
