"""Train models/labeler.npz: both labelers and the rhyme book.

Usage: python -m tools.build_labeler --rap FILE --verse FILE TALK...

Only statistics of the rap are kept: a phrase enters the book only if the open text has it too.
"""

import random
from pathlib import Path

import click

from core import ear, model_files
from core.resources import MODELS, starter_verses
from core.scheme import paper_model, sound_training
from core.scheme.paper_model import PaperModel
from core.scheme.sound_model import SoundModel
from core.text.files import read_stanzas
from tools.shipped_book import Stanzas, build_book, gather

_RAP_VERSES, _STRICT_VERSES = 8000, 14_000
_PAPER_ITERATIONS = 10


def train_sound(rap: Stanzas, verse: Stanzas, starters: Stanzas) -> SoundModel:
    """The starter verses lend their diction only: their schemes are too regular to learn from."""
    rng = random.Random(0)
    stanzas = rng.sample([stanza for stanza in verse if 2 <= len(stanza) <= 40], 60_000)
    diction = sound_training.diction(
        (line for stanza in rap + starters for line in stanza),
        (line for stanza in stanzas for line in stanza),
    )
    model = SoundModel.first_guess(diction)
    sample = rng.sample(rap, _RAP_VERSES) + stanzas[:_STRICT_VERSES]
    verses = sound_training.Verses.of(model, map(sound_training.stops_of, sample))
    return sound_training.train(model, verses, sound_training.ITERATIONS)[0]


@click.command()
@click.option("--rap", "rap_file", type=Path, required=True, help="Rap, or the ends of its lines.")
@click.option(
    "--verse", "verse_file", type=Path, required=True, help="Openly licensed rhyming verse."
)
@click.argument("talk", type=Path, nargs=-1, required=True)
def main(rap_file: Path, verse_file: Path, talk: tuple[Path, ...]) -> None:
    rap, verse = list(read_stanzas(rap_file)), list(read_stanzas(verse_file))
    starters = starter_verses()
    sound = train_sound(rap, verse, starters)
    paper = paper_model.train(PaperModel.empty(), rap, _PAPER_ITERATIONS)[0].pruned()
    talk_lines = [line for path in talk for stanza in read_stanzas(path) for line in stanza]
    book = build_book(
        gather(sound, rap, starters, talk_lines, [line for stanza in verse for line in stanza])
    )
    model_files.save(MODELS / "labeler.npz", ear.KIND, ear.Ear(sound, paper, book).to_arrays())


if __name__ == "__main__":
    main()
