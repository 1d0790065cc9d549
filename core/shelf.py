"""Serve the retrained model if there is a sound one, else the shipped one, and notice changes."""

import logging
import threading
import zipfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

from core import model_files
from core.errors import ModelFileError
from core.home import Home, ModelName
from core.model_files import Arrays
from core.resources import MODELS

log = logging.getLogger(__name__)
T = TypeVar("T")


def shipped_path(name: ModelName) -> Path:
    return MODELS / f"{name}.npz"


@cache
def _release(name: ModelName) -> list[int]:
    """What tells one shipped model from another."""
    with zipfile.ZipFile(shipped_path(name)) as archive:
        return [item.CRC for item in archive.infolist()]


def publish(home: Home, name: ModelName, arrays: Arrays) -> None:
    model_files.save(
        home.model(name), name, arrays | {"base": model_files.pack(_release(name))}, working=True
    )


class Shelf(Generic[T]):
    def __init__(self, home: Home, name: ModelName, build: Callable[[Arrays], T]) -> None:
        self._path, self._name, self._build = home.model(name), name, build
        self._lock = threading.Lock()
        self._stamp: tuple[int, ...] | None = None
        self._shipped: T | None = None
        self._retrained: T | None = None

    def current(self) -> T:
        with self._lock:
            if (retrained := self._refreshed()) is not None:
                return retrained
            if self._shipped is None:
                with model_files.opened(shipped_path(self._name), self._name) as arrays:
                    self._shipped = self._build(arrays)
            return self._shipped

    def is_retrained(self) -> bool:
        with self._lock:
            return self._refreshed() is not None

    def _refreshed(self) -> T | None:
        try:
            status = self._path.stat()
            stamp = (status.st_ino, status.st_mtime_ns, status.st_size)
        except FileNotFoundError:
            stamp = None
        if stamp != self._stamp:
            self._retrained = None
            self._retrained, self._stamp = self._load() if stamp else None, stamp
        return self._retrained

    def _load(self) -> T | None:
        try:
            with model_files.opened(self._path, self._name) as arrays:
                if model_files.unpack(arrays["base"]) == _release(self._name):
                    return self._build(arrays)
            log.warning(
                "The retrained %s grew from another release's model; the shipped one serves until it is retrained.",
                self._name,
            )
        except ModelFileError as error:
            log.error("%s The shipped %s serves meanwhile.", error, self._name)
        return None
