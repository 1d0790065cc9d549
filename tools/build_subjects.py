"""Train models/subjects.npz on the starter verses: python -m tools.build_subjects

A line is the sum of its words' vectors, and must pick out a line of its own verse from a batch.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import trange

from core import model_files
from core.resources import MODELS, starter_verses
from core.text.words import keys
from core.vectors import MEANING, shipped_vectors

SIZE, WORDS_A_LINE = 64, 14
STEPS, BATCH, RATE = 3000, 512, 5e-3
USUAL = 1000  # Subjects to draw from, when a request names none.
SHARPNESS = 9.0
WORD_DROPOUT = 0.15


class Encoder(nn.Module):
    """It starts from the general word vectors, so a word that no verse has still gets a place."""

    def __init__(self, meanings: Tensor) -> None:
        super().__init__()
        self.words = nn.EmbeddingBag.from_pretrained(meanings, False, mode="sum", padding_idx=-1)
        self.project = nn.Linear(MEANING, SIZE, bias=False)

    def forward(self, lines: Tensor) -> Tensor:
        vectors: Tensor = self.project(self.words(lines))
        return vectors


def neighbours(verse: Tensor) -> tuple[Tensor, Tensor]:
    """Given each line's verse, the numbers of two lines from each of a batch of verses."""
    first = torch.randint(len(verse) // 2, (BATCH,)) * 2
    near = torch.where(torch.rand(BATCH) < 0.5, 1, torch.randint(-3, 5, (BATCH,)))
    second = (first + near) % len(verse)
    kept = (verse[first] == verse[second]) & (first != second)
    return first[kept], second[kept]


def main() -> None:
    torch.manual_seed(0)
    rows = shipped_vectors().rows
    blank = len(rows)
    verses = [verse[: len(verse) // 2 * 2] for verse in starter_verses()]
    said = ([rows.get(key, blank) for key in keys(line)] for verse in verses for line in verse)
    lines = torch.tensor([([blank] * WORDS_A_LINE + ids)[-WORDS_A_LINE:] for ids in said])
    verse = torch.arange(len(verses)).repeat_interleave(torch.tensor(list(map(len, verses))))

    encoder = Encoder(torch.from_numpy(shipped_vectors().meanings([*rows, ""])) / 2)
    optimiser = torch.optim.AdamW(encoder.parameters(), weight_decay=0.1, fused=True)
    for step in trange(STEPS, disable=None):
        pair = lines[torch.stack(neighbours(verse))]
        pair[torch.rand(pair.shape) < WORD_DROPOUT] = blank
        pair[step % 2, :, -1] = blank  # With both end words, it would learn rhyme.
        ours, theirs = (functional.normalize(encoder(side)) for side in pair)
        loss = functional.cross_entropy(SHARPNESS * ours @ theirs.T, torch.arange(len(ours)))
        optimiser.param_groups[0]["lr"] = RATE * (1 - step / STEPS)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()

    with torch.no_grad():
        sums = encoder(lines)
        matrix = (encoder(torch.arange(blank)[:, None]) / sums.norm(dim=1).median()).numpy()
        whole = torch.zeros(len(verses), SIZE).index_add(0, verse, sums)
        whole /= verse.bincount()[:, None]
        clear = whole[whole.norm(dim=1).topk(len(whole) // 3).indices]  # Plainly on one subject.
        usual = functional.normalize(clear[torch.randperm(len(clear))[:USUAL]]).numpy()
    arrays = {"words": model_files.pack(list(rows)), "usual": usual, **model_files.quantise(matrix)}
    model_files.save(MODELS / "subjects.npz", "subjects", arrays)


if __name__ == "__main__":
    main()
