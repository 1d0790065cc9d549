"""The folder that holds one installation's state."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

ModelName = Literal["labeler", "generator"]
MODEL_NAMES: tuple[ModelName, ...] = ("labeler", "generator")


@dataclass(frozen=True)
class Home:
    path: Path

    @property
    def database(self) -> Path:
        return self.path / "corpus.db"

    @property
    def training_lock(self) -> Path:
        return self.path / "training.lock"

    @property
    def checkpoint(self) -> Path:
        return self.path / "models" / "generator-checkpoint.npz"

    def model(self, name: ModelName) -> Path:
        return self.path / "models" / f"{name}.npz"

    def discard(self, name: ModelName) -> None:
        """Delete every file that a model's training wrote; the shipped model then serves."""
        for path in self.model(name).parent.glob(f"{name}*"):
            path.unlink(missing_ok=True)
