"""Model files: named arrays in an npz with a kind and a format version, never pickle."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.errors import ModelFileError

FORMAT = 1
Array = NDArray[Any]
Arrays = dict[str, Array]


def save(path: Path, kind: str, arrays: Arrays, *, working: bool = False) -> None:
    """Write atomically: a reader gets the old file or the new.

    A `working` file, which is not for shipping, is left uncompressed and readable by its owner alone.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    contents: dict[str, Any] = {"header": pack({"kind": kind, "format": FORMAT}), **arrays}
    partial = path.with_suffix(".partial")
    try:
        with open(
            partial,
            "wb",
            opener=lambda name, flags: os.open(name, flags, 0o600 if working else 0o666),
        ) as file:
            (np.savez if working else np.savez_compressed)(file, **contents)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def opened(path: Path, kind: str) -> Iterator[Arrays]:
    """The file's arrays. One that the block finds missing or misshapen counts as damage too."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        header = unpack(arrays.pop("header"))
        if header != {"kind": kind, "format": FORMAT}:
            raise ModelFileError(
                f"{path} is a {header['kind']} file of format {header['format']}, "
                f"but this release needs a {kind} file of format {FORMAT}."
            )
        yield arrays
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise ModelFileError(
            f"The model file {path} is missing or damaged; retrain or reinstall to replace it."
        ) from error


def pack(value: Any) -> Array:
    """Plain data as an array of JSON bytes."""
    return np.frombuffer(json.dumps(value, separators=(",", ":")).encode(), dtype=np.uint8)


def unpack(array: Array) -> Any:
    return json.loads(array.tobytes())


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def section(prefix: str, arrays: Arrays) -> Arrays:
    """Undo `prefixed`."""
    start = f"{prefix}."
    return {name.removeprefix(start): a for name, a in arrays.items() if name.startswith(start)}


def quantise(matrix: Array) -> Arrays:
    """A float matrix as int8 with a scale per row: a quarter of the size."""
    scale = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-9) / 127
    return {"int8": np.round(matrix / scale).astype(np.int8), "scale": scale.astype(np.float32)}


def dequantise(arrays: Arrays) -> Array:
    matrix: Array = arrays["int8"] * arrays["scale"]
    return matrix


def numbered(words: Iterable[str]) -> dict[str, int]:
    """Each word's row in the arrays that go with it."""
    return {word: row for row, word in enumerate(words)}


def look_up(known: Array, values: Array, wanted: Array) -> Array:
    """The value of each wanted key among the sorted `known` ones, or 0 where it is missing."""
    place = np.searchsorted(known[:-1], wanted)
    return np.where(known[place] == wanted, values[place], 0)
