"""Converts documents to CultCache envelopes and back, by versioned schemas."""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import msgspec
from cultcache_py import CultCacheEnvelope, CultCacheSchemaCatalogMember, DocumentDefinition, define_document_type
from msgspec import inspect

from lodur.content.being_document import BeingDocument
from lodur.content.checksums import with_checksum
from lodur.content.documents import KINDS, Document
from lodur.content.saved_game import GameDocument

STORED_KINDS: dict[str, type[Document]] = {**KINDS, BeingDocument.KIND: BeingDocument, GameDocument.KIND: GameDocument}
"""A being and a saved game have files of their own, and are not in the content store."""

MIGRATIONS: dict[tuple[str, int], Callable[[list[Any]], list[Any]]] = {}
"""By kind and version: turns a document's slots into those of the next version."""

_KINDS_BY_TYPE = {f"lodur.{name}": kind for name, kind in STORED_KINDS.items()}
_CLR_SCALARS: dict[type[inspect.Type], str] = {
    inspect.StrType: "System.String",
    inspect.FloatType: "System.Double",
    inspect.IntType: "System.Int32",
    inspect.BoolType: "System.Boolean",
    inspect.BytesType: "System.Byte[]",
}


def record_address(kind: str, name: str) -> tuple[str, str]:
    """A document's type and key. The key has the kind too, since a store sorts and indexes records by key alone."""
    return f"lodur.{kind}", f"{kind}/{name}"


def document_key(envelope: CultCacheEnvelope) -> tuple[str, str] | None:
    """The kind and name of a document, or None if its type is not one of ours."""
    kind = envelope.type.removeprefix("lodur.")
    return (kind, envelope.key.removeprefix(f"{kind}/")) if kind in KINDS and kind != envelope.type else None


def json_schemas() -> dict[str, dict[str, Any]]:
    """The JSON Schema of each kind of stored document, by kind."""
    return {name: schema(kind) for name, kind in STORED_KINDS.items()}


def schema(kind: type[Document]) -> dict[str, Any]:
    """The JSON Schema of a stored document: an array, whose slots are titled with their fields' names."""
    found = msgspec.json.schema(kind)
    slots = found["$defs"][kind.__name__]["prefixItems"]
    for slot, field in zip(slots, kind.__struct_fields__, strict=True):
        slot["title"] = field
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "$id": _schema_id(kind), **found}


def to_envelope(document: Document) -> CultCacheEnvelope:
    definition = _definition(type(document))
    entry = definition.catalog_entry()
    type_name, key = record_address(document.KIND, document.name)
    payload = definition.encode_payload(document)
    return CultCacheEnvelope.create(
        type=type_name, key=key, payload=payload, schema_id=entry.schema_id, catalog_entry=entry
    )


def for_saving(envelope: CultCacheEnvelope) -> CultCacheEnvelope:
    """The envelope with today's catalog entry and a checksum. One of an unknown type or version is left alone."""
    kind = _KINDS_BY_TYPE.get(envelope.type)
    if kind is None or _version(envelope) > kind.VERSION:
        return envelope
    theirs, ours = envelope.catalog_entry, _definition(kind).catalog_entry()
    if _version(envelope) == kind.VERSION and (theirs is None or len(theirs.members) <= len(ours.members)):
        envelope = replace(envelope, schema_id=ours.schema_id, catalog_entry=ours)
    return with_checksum(envelope)


def from_envelope(envelope: CultCacheEnvelope, kind_name: str, name: str) -> Document:
    """The document in today's form, or a `ValueError` that says why it cannot be used."""
    refuse_newer(envelope, kind_name, name)
    kind, payload = STORED_KINDS[kind_name], envelope.payload
    try:
        for version in range(_version(envelope), kind.VERSION):
            if (kind_name, version) not in MIGRATIONS:
                raise ValueError(f"there never was a version {version}")
            payload = msgspec.msgpack.encode(MIGRATIONS[kind_name, version](msgspec.msgpack.decode(payload)))
        document = _definition(kind).decode_payload(_with_defaults(payload, kind))
        if record_address(kind_name, document.name)[1] != envelope.key:
            raise ValueError(f"its key is {envelope.key!r}, but its name is {document.name!r}")
    except (ValueError, TypeError, LookupError, RecursionError, msgspec.MsgspecError) as error:
        raise ValueError(f"The {kind_name} {name!r} cannot be read: {error}") from None
    return document


def refuse_newer(envelope: CultCacheEnvelope, kind_name: str, name: str) -> None:
    version, known = _version(envelope), STORED_KINDS[kind_name].VERSION
    if version > known:
        raise ValueError(
            f"The {kind_name} {name!r} was saved by a newer Lodur (as version {version}; this one knows {known}). "
            "Upgrade Lodur to use or change it."
        )


def _with_defaults(payload: bytes, kind: type[Document]) -> bytes:
    """Fills nil slots with their defaults. Other CultCache programs write nil where they have no value."""
    slots = msgspec.msgpack.decode(payload, type=list[Any])
    if None not in slots:
        return payload
    defaults = msgspec.structs.astuple(_blank(kind))
    filled = [default if slot is None else slot for slot, default in zip(slots[1:], defaults[1:], strict=False)]
    return msgspec.msgpack.encode([slots[0], *filled])


@cache
def _blank(kind: type[Document]) -> Document:
    return kind("blank")


def _version(envelope: CultCacheEnvelope) -> int:
    entry = envelope.catalog_entry
    found = re.search(r"\.v([0-9]{1,9})$", entry.schema_version if entry else ".v1")
    return int(found[1]) if found else 0


def _schema_id(kind: type[Document]) -> str:
    return f"lodur.{kind.KIND}.v{kind.VERSION}"


@cache
def _definition(kind: type[Document]) -> DocumentDefinition[Document]:
    published = schema(kind)
    canonical = json.dumps(published, sort_keys=True, separators=(",", ":"))
    slots = inspect.type_info(kind)
    assert isinstance(slots, inspect.StructType)
    # The type and the schema's name must be equal, or the library stores a document twice.
    return define_document_type(
        f"lodur.{kind.KIND}",
        encode=lambda document: document,
        payload_encoder=msgspec.msgpack.encode,
        payload_decoder=msgspec.msgpack.Decoder(kind).decode,
        schema_id=_schema_id(kind),
        schema_version=_schema_id(kind),
        content_hash=f"sha256:{hashlib.sha256(canonical.encode()).hexdigest()}",
        canonical_schema_json=canonical,
        members=[
            CultCacheSchemaCatalogMember(index, slot.name, _clr_name(slot.type), is_name=slot.name == "name")
            for index, slot in enumerate(slots.fields)
        ],
    )


def _clr_name(slot: inspect.Type) -> str:
    """A slot's .NET type name. The C# reader refuses a slot unless this exactly matches its own member's type."""
    match slot:
        case inspect.LiteralType(values=[first, *_]):
            return _clr_name(inspect.type_info(type(first)))
        case inspect.UnionType(types=[value, inspect.NoneType()]):
            is_value_type = isinstance(value, inspect.FloatType | inspect.IntType | inspect.BoolType)
            return f"System.Nullable<{_clr_name(value)}>" if is_value_type else _clr_name(value)
        case inspect.CollectionType():
            return "System.Object[]"
        case inspect.DictType(value_type=value):
            return f"System.Collections.Generic.Dictionary<System.String, {_clr_name(value)}>"
        case inspect.StructType():
            return _clr_name(inspect.type_info(dict[str, Any]))
    return _CLR_SCALARS.get(type(slot), "System.Object")
