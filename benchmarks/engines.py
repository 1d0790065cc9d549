"""Each engine's speed: python -m benchmarks.engines [VERSES.jsonl]

RhymePad is measured too if it is installed (pip install rhymepad).
"""

import importlib
import importlib.util
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pronouncing

from benchmarks.common import made_up_verses, timed
from bot.render import picture
from core.audience import Audience
from core.engine import Engine
from core.generator.request import BarsRequest
from core.home import Home
from core.resources import DATA
from core.rhymes.query import RhymeQuery
from core.scheme.evaluation import read_rows
from core.text.words import keys


def main(home: str, path: Path) -> None:
    verses = [row["lines"] for row in read_rows(path.read_text(encoding="utf-8"), labelled=False)]
    ends = sorted(
        {key for verse in verses for line in verse for key in keys(line)[-1:] if key.isalpha()}
    )
    words = random.Random(0).sample(ends, min(400, len(ends)))
    engine = Engine(Home(Path(home)))
    engine.warm_up()

    for title in ("first sight", "words seen before"):
        timed(f"label a verse, {title}", lambda lines: engine.label(lines, "sound"), verses)
    timed("rhyme", lambda word: engine.rhyme(RhymeQuery(word), Audience(), 40), words)
    pronouncing.init_cmu()
    timed("pronouncing: perfect rhymes, unranked", pronouncing.rhymes, words)
    if importlib.util.find_spec("rhymes"):
        rhymepad = importlib.import_module("rhymes")
        rhymepad.g2p_phones = lambda _: None  # Its guesser downloads data, and only slows it.
        rhymepad.analyze_text("warm up\nmy cup")
        rhymepad.lookup_data("warm")
        for title in ("first sight", "words seen before"):
            timed(
                f"RhymePad: label a verse, {title}",
                lambda lines: rhymepad.analyze_text("\n".join(lines)),
                verses,
            )
        timed("RhymePad: rhyme", rhymepad.lookup_data, words)

    timed(
        "picture of 16 lines",
        picture.draw,
        [engine.label(verse, "sound") for verse in made_up_verses(20, 16)],
    )
    rng = np.random.default_rng(0)
    timed("couplet", lambda request: engine.bars(request, Audience(), rng), [BarsRequest()] * 20)
    timed(
        "16 lines",
        lambda request: engine.bars(request, Audience(), rng),
        [BarsRequest(lines=16)] * 4,
    )
    command, environment = (
        [sys.executable, "-m", "bot", "rhyme"],
        os.environ | {"BARSMITH_HOME": home},
    )
    timed(
        "barsmith rhyme, from cold",
        lambda word: subprocess.run(
            [*command, word], env=environment, check=True, capture_output=True
        ),
        ["money", "time", "flow", "night", "orange"],
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder, Path(sys.argv[1]) if sys.argv[1:] else DATA / "check-set.jsonl")
