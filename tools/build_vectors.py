"""Build models/vectors.npz for the commonest words of some text files.

Usage: python -m tools.build_vectors TEXT...   (needs `pip install transformers` and the network)
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from core import model_files
from core.model_files import Array
from core.resources import MODELS
from core.sounds.dictionary import dictionary
from core.text.files import read_stanzas
from core.text.words import keys
from core.vectors import MEANING

SIZE = 40_000
USAGE = 96


def meaning_vectors(words: list[str]) -> Array:
    name = "sentence-transformers/all-MiniLM-L6-v2"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    pieces = tokenizer(words)["input_ids"]
    vectors = np.zeros((len(words), model.config.hidden_size), np.float32)
    lengths = np.array([len(ids) for ids in pieces])
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        for batch in np.array_split(rows, len(rows) // 256 + 1):
            vectors[batch] = model(torch.tensor([pieces[row] for row in batch]))[0].mean(1).numpy()
    return vectors


def usage_vectors(words: list[str]) -> Array:
    name = "openai-community/gpt2"
    tokenizer, table = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).wte
    lower = tokenizer([f" {word}" for word in words])["input_ids"]
    upper = tokenizer([f" {word.capitalize()}" for word in words])["input_ids"]
    shortest = [min(pair, key=len) for pair in zip(lower, upper, strict=True)]
    return np.stack([table.weight[[ids[0], ids[-1]]].mean(0).numpy() for ids in shortest])


def reduced(vectors: Array, columns: int) -> Array:
    """Principal components, half whitened, as unit rows."""
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    common = vectors[:15_000]
    _, spread, axes = np.linalg.svd(common - common.mean(0), full_matrices=False)
    small: Array = (vectors - common.mean(0)) @ axes[:columns].T / np.sqrt(spread[:columns])
    small /= np.linalg.norm(small, axis=1, keepdims=True)
    return small


@torch.no_grad()
def main(paths: list[Path]) -> None:
    counts = Counter(
        key for path in paths for stanza in read_stanzas(path) for key in keys(" ".join(stanza))
    )
    known = dictionary()
    ranked = sorted(counts, key=lambda word: -counts[word] * (1 if word in known else 0.1))
    words = [word for word in ranked if word.replace("'", "").isalpha()][:SIZE]
    parts = [reduced(meaning_vectors(words), MEANING), reduced(usage_vectors(words), USAGE)]
    arrays = {"words": model_files.pack(words), **model_files.quantise(np.hstack(parts))}
    model_files.save(MODELS / "vectors.npz", "vectors", arrays)


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
