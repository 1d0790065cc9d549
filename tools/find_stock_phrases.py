"""List the phrases that the shipped generator overuses: python -m tools.find_stock_phrases

Others take the place of those that are listed, so this goes round several times. A phrase gets a
strike for each round that overuses it.
"""

import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from core.audience import Audience
from core.engine import Engine
from core.generator.request import BarsRequest
from core.generator.wording import START, STOCK_PHRASES
from core.home import Home
from core.resources import DATA
from core.text.words import keys

_ROUNDS, _WORKERS, _COUPLETS = 4, 2, 200
_TOO_OFTEN = 0.015  # Uses a couplet.
_HEADER = "# Phrases that /bars would overuse, after their strikes. Written by tools/find_stock_phrases.py."


def _used(seed: int) -> Counter[str]:
    with tempfile.TemporaryDirectory() as home:
        engine, rng = Engine(Home(Path(home))), np.random.default_rng(seed)
        couplets = (engine.bars(BarsRequest(), Audience(), rng) for _ in range(_COUPLETS))
        said = ([START, *keys(line)] for lines in couplets for line in lines)
        return Counter(" ".join(line[n : n + 3]) for line in said for n in range(len(line) - 2))


def _save(stock: Counter[str]) -> None:
    rows = [f"{strikes} {phrase}" for phrase, strikes in sorted(stock.items())]
    (DATA / STOCK_PHRASES).write_text("\n".join([_HEADER, *rows, ""]), encoding="utf-8")


def main() -> None:
    stock: Counter[str] = Counter()
    _save(stock)
    for seeds in np.arange(_ROUNDS * _WORKERS).reshape(_ROUNDS, -1).tolist():
        with ProcessPoolExecutor(_WORKERS) as pool:
            used = sum(pool.map(_used, seeds), Counter[str]())
        often = _TOO_OFTEN * _WORKERS * _COUPLETS
        stock.update(text for text, uses in used.items() if uses >= often)
        _save(stock)
        print(f"{len(stock)} phrases; commonest this round: {used.most_common(3)}")


if __name__ == "__main__":
    main()
