"""EM for the default labeler, from text to model: python -m benchmarks.em [VERSES LINES]..."""

import sys
import time

from benchmarks.common import made_up_verses, peak_megabytes
from core.scheme.sound_model import SoundModel
from core.scheme.sound_training import ITERATIONS, Verses, stops_of, train

if __name__ == "__main__":
    sizes = list(map(int, sys.argv[1:])) or [5000, 6, 26_000, 16, 262_500, 16]
    for count, lines in zip(sizes[::2], sizes[1::2], strict=True):
        texts, model = list(made_up_verses(count, lines)), SoundModel.first_guess({})
        began = time.perf_counter()
        verses = Verses.of(model, map(stops_of, texts))
        read = time.perf_counter()
        train(model, verses, ITERATIONS)
        print(
            f"{count:,} verses, {len(verses.endings):,} endings: {time.perf_counter() - began:.1f} s, "
            f"of which reading {read - began:.1f} s; peak {peak_megabytes()} MB",
            flush=True,
        )
