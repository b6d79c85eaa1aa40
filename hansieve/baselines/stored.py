"""What the parts learn is plain arrays in nested mappings, so that it is saved without pickle."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from hansieve.archive import Array, pack

Parameters = dict[str, Any]  # each value is an array, or more parameters
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def flattened(parameters: Parameters, prefix: str = "") -> dict[str, Array]:
    arrays: dict[str, Array] = {}
    for name, value in parameters.items():
        arrays |= flattened(value, f"{prefix}{name}/") if isinstance(value, dict) else {prefix + name: value}
    return arrays


def nested(arrays: Mapping[str, Array]) -> Parameters:
    parameters: Parameters = {}
    for path, array in arrays.items():
        *parents, name = path.split("/")
        place = parameters
        for parent in parents:
            place = place.setdefault(parent, {})
        place[name] = array
    return parameters


def as_json(value: object) -> Array:
    return pack(json.dumps(value).encode())


def from_json(array: Array) -> Any:
    return json.loads(array.tobytes())


def hashed(strings: Iterable[object]) -> Array:
    """A 64-bit key for each string, the same in every process."""
    digests = (
        hashlib.blake2b(str(each).encode(errors="surrogatepass"), digest_size=8).digest() for each in strings
    )
    return np.frombuffer(b"".join(digests), dtype="<u8")


def joined(first: Array, second: Array) -> Array:
    """The key of an ordered pair of keys."""
    return np.asarray((first ^ (first >> np.uint64(29))) * _MIXER + second)


def unordered(one: Array, other: Array) -> Array:
    return joined(np.minimum(one, other), np.maximum(one, other))


def tally(keys: Array) -> Parameters:
    """A table of how often each key occurs."""
    distinct, counts = np.unique(keys, return_counts=True)
    return {"keys": distinct, "values": counts.astype(np.float32)}


def votes(documents: Iterable[Array]) -> Parameters:
    """In how many documents each key occurs, if in two or more.

    So a training document alone cannot vouch for its own pairs, which a new document could not do either.
    """
    table = tally(np.concatenate([np.unique(keys) for keys in documents]))
    return {name: column[table["values"] > 1] for name, column in table.items()}


def look_up(table: Parameters, keys: Array) -> Array:
    """The value of each key in a table, or 0."""
    if not len(table["keys"]):
        return np.zeros(keys.shape, np.float32)
    places = np.searchsorted(table["keys"], keys).clip(max=len(table["keys"]) - 1)
    return np.where(table["keys"][places] == keys, table["values"][places], 0)
