"""Train models/guesser.npz on CMUdict and report its accuracy on held-out words.

Usage: python -m tools.build_guesser
"""

import random
import zlib
from itertools import groupby

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from core import model_files
from core.resources import MODELS
from core.sounds.dictionary import dictionary
from core.sounds.guesser import DILATIONS, LETTERS, REACH, Guesser
from core.vectors import shipped_vectors

WIDTH, EPOCHS, BATCH = 128, 7, 128


class Network(nn.Module):
    """`Guesser._scores`, for a batch of words of one length."""

    def __init__(self, phones: int) -> None:
        super().__init__()
        self.letter = nn.Embedding(len(LETTERS), WIDTH)
        self.front, self.back = nn.Embedding(REACH, WIDTH), nn.Embedding(REACH, WIDTH)
        nn.init.zeros_(self.front.weight)
        nn.init.normal_(self.back.weight, std=0.3)
        self.layers = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.out = nn.Linear(WIDTH, 2 * phones)

    def forward(self, letters: Tensor) -> Tensor:
        words, count = letters.shape
        place = torch.arange(count).clamp(max=REACH - 1)
        x = self.letter(letters) + self.front(place) + self.back(place.flip(0))
        for layer, gap in zip(self.layers, DILATIONS, strict=True):
            padded = functional.pad(functional.layer_norm(x, (WIDTH,)), (0, 0, gap, gap))
            window = [padded[:, :count], padded[:, gap:-gap], padded[:, 2 * gap :]]
            x = x + layer(torch.cat(window, dim=2)).relu()
        scores: Tensor = self.out(x)
        return scores.reshape(words, 2 * count, -1)


def batches(words: list[str]) -> list[list[str]]:
    random.shuffle(words)
    by_length = [list(same) for _, same in groupby(sorted(words, key=len), key=len)]
    found = [same[at : at + BATCH] for same in by_length for at in range(0, len(same), BATCH)]
    return random.sample(found, len(found))


def train(words: list[str]) -> model_files.Arrays:
    sounds = {word: dictionary()[word][0].split() for word in words}
    phones = ["", *sorted({phone for sound in sounds.values() for phone in sound})]
    number, network = model_files.numbered(phones), Network(len(phones))
    plan = [batch for _ in range(EPOCHS) for batch in batches(words)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, len(plan), pct_start=0.05)
    for batch in tqdm(plan, mininterval=10):
        scores = network(torch.tensor([[LETTERS.index(c) for c in word] for word in batch]))
        loss = functional.ctc_loss(
            scores.log_softmax(2).transpose(0, 1),
            torch.tensor([number[phone] for word in batch for phone in sounds[word]]),
            torch.full((len(batch),), scores.shape[1]),
            torch.tensor([len(sounds[word]) for word in batch]),
            reduction="sum",
            zero_infinity=True,
        )
        optimiser.zero_grad()
        torch.autograd.backward(loss / BATCH)
        nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        optimiser.step()
        schedule.step()
    weights = {name: t.numpy().astype(np.float16) for name, t in network.state_dict().items()}
    return {"phones": model_files.pack(phones), **weights}


def report(guesser: Guesser, words: list[str], title: str) -> None:
    right = errors = phones = syllables = 0
    for word in words:
        guess = [phone.rstrip("012") for phone in guesser.guess(word)]
        readings = [[p.rstrip("012") for p in sound.split()] for sound in dictionary()[word]]
        distance = min(Levenshtein.distance(guess, reading) for reading in readings)
        right, errors, phones = right + (not distance), errors + distance, phones + len(readings[0])
        vowels = [sum(p[0] in "AEIOU" for p in sound) for sound in (guess, *readings)]
        syllables += vowels[0] in vowels[1:]
    print(
        f"{title}, {len(words)}: every phone right {right / len(words):.1%}, "
        f"phone errors {errors / phones:.1%}, syllable count right {syllables / len(words):.1%}"
    )


def main() -> None:
    random.seed(0)
    torch.manual_seed(0)
    words = [word for word in dictionary() if set(word) <= set(LETTERS)]
    # Held out by their first five letters, so that a word and its inflections stay together.
    held_out = {word for word in words if zlib.crc32(word[:5].encode()) % 33 == 0}
    everyday = shipped_vectors().rows  # Seen twice, since CMUdict is mostly surnames.
    seen = [word for word in words if word not in held_out for _ in range(1 + (word in everyday))]
    arrays = train(seen)
    model_files.save(MODELS / "guesser.npz", "guesser", arrays)
    report(Guesser(arrays), sorted(held_out), "Held-out words")
    report(Guesser(arrays), sorted(held_out & everyday.keys()), "Everyday ones among them")


if __name__ == "__main__":
    main()
