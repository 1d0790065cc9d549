"""Where the shipped files are: beside the packages, in a checkout and in a wheel alike."""

from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MODELS = ROOT / "models"
DATA = ROOT / "data"


def data_lines(name: str) -> list[str]:
    """The lines of a file in `data/`, without blanks and comments."""
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]


def data_words(name: str) -> frozenset[str]:
    return frozenset(word for line in data_lines(name) for word in line.split())


def starter_files(names: str = "*") -> Iterator[tuple[str, str]]:
    """The name and the text of each."""
    paths = sorted((DATA / "verses").glob(f"{names}.txt"))
    return ((path.stem, path.read_text(encoding="utf-8")) for path in paths)


def starter_verses(names: str = "*") -> list[list[str]]:
    return [
        verse.strip().splitlines()
        for _, text in starter_files(names)
        for verse in text.split("\n\n")
        if verse.strip()
    ]
