"""Import a million lines, retrain on them, and ask for rhymes: python -m benchmarks.million [LINES]"""

import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import made_up_verses, peak_megabytes, timed
from core.audience import Audience
from core.engine import Engine
from core.home import Home
from core.rhymes.query import RhymeQuery
from core.text.words import keys


def main(folder: Path, lines: int) -> None:
    with (folder / "lyrics.txt").open("w", encoding="utf-8") as file:
        file.writelines("\n".join(verse) + "\n\n" for verse in made_up_verses(lines // 16, 16))
    for command in (["import", str(folder / "lyrics.txt")], ["train", "labeler"]):
        began = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "bot", *command],
            env=os.environ | {"BARSMITH_HOME": str(folder)},
            check=True,
        )
        print(
            f"{command[0]}: {time.perf_counter() - began:.0f} s, peak {peak_megabytes(resource.RUSAGE_CHILDREN)} MB",
            flush=True,
        )
    engine = Engine(Home(folder))
    words = random.Random(0).sample(
        sorted({keys(verse[0])[-1] for verse in made_up_verses(2000, 2)}), 400
    )
    engine.rhyme(RhymeQuery("zorblat"), Audience(), 40)
    timed("rhyme", lambda word: engine.rhyme(RhymeQuery(word), Audience(), 40), words)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
