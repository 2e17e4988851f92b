"""Payloads, the data embedded in a handout's first cell: a pool of variants, or a file.

A payload is xz-compressed and Base64-encoded. That keeps it small, but does not encrypt it.
"""

import base64
import json
import lzma
import re
from functools import lru_cache
from typing import NamedTuple

from ..._files import compute_sha256
from ...practice.exercise import Variant
from ...practice.parts.base import JsonObject
from ...practice.variant_serialization import deserialize_variant
from .identity import compute_short_digest, normalize_id, normalize_title

SIGNATURE_PREFIX = "sealed-"  # a sealed question has a signature instead of a fingerprint
PAYLOAD_PATTERN = re.compile(r" ?(_Td6WFoA[\w=-]*)")  # starts with xz's magic bytes, in Base64
_MAX_CONTENT_BYTES = 2**27


class VariantPool(NamedTuple):
    """A question's variants, drawn in advance."""

    size: int
    variants: dict[str, JsonObject]  # serialized, by pool index; a solved notebook may have one


def encode_payload(content: bytes) -> str:
    """Return `content` as a payload, or raise a ValueError if it is too large."""
    if len(content) >= _MAX_CONTENT_BYTES:
        raise ValueError(
            f"The question's variants total {len(content):,} bytes, and the limit is "
            f"{_MAX_CONTENT_BYTES:,}. Put large data in the assignment's files."
        )
    return base64.urlsafe_b64encode(lzma.compress(content, preset=2)).decode()


def decode_payload(payload: str) -> bytes:
    """Return a payload's content, or raise a ValueError if it is corrupt or too large."""
    decompressor = lzma.LZMADecompressor(memlimit=_MAX_CONTENT_BYTES)
    try:
        content = decompressor.decompress(base64.urlsafe_b64decode(payload), _MAX_CONTENT_BYTES)
    except lzma.LZMAError as error:
        raise ValueError(error) from None
    if not decompressor.eof:
        raise ValueError(f"The payload is cut short, or exceeds {_MAX_CONTENT_BYTES:,} bytes.")
    return content


@lru_cache(maxsize=64)
def compute_file_checksum(content: bytes) -> str:
    """Return the checksum that shows whether a file has changed since it was handed out."""
    return f"file-{compute_sha256(content)[:16]}"


def build_file_entry(content: bytes) -> str:
    """Return a file's entry in the first cell: its checksum and its payload."""
    return f"{compute_file_checksum(content)} {encode_payload(content)}"


def encode_pool(pool: VariantPool) -> str:
    """Return `pool` as a payload. Released handouts pin the JSON keys."""
    return encode_payload(json.dumps({"size": pool.size, "versions": pool.variants}).encode())


@lru_cache(maxsize=64)
def decode_pool(payload: str) -> VariantPool:
    """Return the pool that `encode_pool` encoded."""
    stored = dict(json.loads(decode_payload(payload)))
    return VariantPool(size=stored["size"], variants=stored["versions"])


def get_pool_index(title: str, student: object, exercise_id: str, pool_size: int) -> str:
    """Return a student's index in an exercise's pool, as a string since it is a JSON key."""
    digest = compute_short_digest(normalize_title(title), normalize_id(student), exercise_id)
    return str(int(digest, 16) % pool_size)


def load_pool_variant(
    payload: str, title: str, student: object, exercise_id: str
) -> Variant | None:
    """Return a student's variant from a pool's payload, or None if the pool omits it."""
    pool = decode_pool(payload)
    stored = pool.variants.get(get_pool_index(title, student, exercise_id, pool.size))
    return deserialize_variant(exercise_id, stored, stored["numbers"]) if stored else None
