"""Choose the words, phrases and attested pairs of the shipped rhyme book."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from core.resources import data_lines
from core.rhymes.book import Book, Entry, Pair
from core.rhymes.neighbours import can_offer, matches, sightings
from core.rhymes.phrases import PhraseCounts
from core.scheme.sound_model import SoundModel
from core.sounds.dictionary import dictionary
from core.sounds.pronouncer import pronounce, syllables
from core.text.words import keys

Stanzas = list[list[str]]
_MISSPELT = frozenset("dont cant wont aint didnt isnt im ive thats yall".split())
_NONE = Entry("", "", 0)
_CLAUSE_END = re.compile(r"[,;:.!?](?:\s|$)")


@dataclass
class Evidence:
    """All that is counted in the texts."""

    open_text: PhraseCounts  # Talk and the starter verses.
    in_verse: PhraseCounts
    in_talk: set[str]
    rap_ends: Counter[str]  # Words and phrases.
    starter_ends: Counter[str]
    lower: Counter[str]  # Uses inside a sentence, by case.
    capital: Counter[str]
    pairs: dict[tuple[str, str], float]


def _clauses(lines: Iterable[str]) -> Iterator[list[str]]:
    return (keys(clause) for line in lines for clause in _CLAUSE_END.split(line) if clause)


def _line_ends(stanzas: Stanzas) -> Counter[str]:
    """Each ending counts once a verse, so that refrains do not weigh more."""
    counts: Counter[str] = Counter()
    for stanza in stanzas:
        said = [keys(line) for line in stanza]
        counts.update({" ".join(line[-size:]) for line in said for size in (1, 2, 3) if line})
    return counts


def gather(
    model: SoundModel, rap: Stanzas, starters: Stanzas, talk: list[str], verse: list[str]
) -> Evidence:
    talk, written = list(dict.fromkeys(talk)), [line for stanza in starters for line in stanza]
    open_text, in_verse = PhraseCounts(), PhraseCounts()
    open_text.add(_clauses(talk))
    in_talk = set(open_text.ends)
    open_text.add(_clauses(written))
    in_verse.add(_clauses(verse))
    inner = Counter(
        word for line in talk + written for word in re.findall(r"(?<=[a-z,] )[A-Za-z']+", line)
    )
    inner.update(
        word for stanza in rap for line in stanza for word in re.findall(r"(?<= )[A-Za-z']+", line)
    )
    lower = Counter({word: count for word, count in inner.items() if word.islower()})
    capital = Counter(
        {
            word.lower(): count
            for word, count in inner.items()
            if word[1:].islower() and word[0].isupper()
        }
    )
    pairs: dict[tuple[str, str], float] = {}
    for stanzas, weight in ((rap, 1.0), (starters, 0.3)):
        for seen in sightings(model, stanzas):
            for pair in (*matches(seen.earlier, seen.later), *matches(seen.later, seen.earlier)):
                pairs[pair] = pairs.get(pair, 0) + weight * seen.strength
    return Evidence(
        open_text, in_verse, in_talk, _line_ends(rap), _line_ends(starters), lower, capital, pairs
    )


def _is_name(found: Evidence, word: str) -> bool:
    return found.capital[word] > 1.5 * found.lower[word]


def _words(found: Evidence) -> dict[str, Entry]:
    slang = {line.split()[0] for line in data_lines("slang.txt")}
    entries = {}
    for word in sorted(
        {*found.open_text.words, *(w for w in found.rap_ends if " " not in w), *slang}
    ):
        rapped, written, said = (
            found.rap_ends[word],
            found.starter_ends[word],
            found.open_text.words[word],
        )
        uses = rapped + 0.5 * written + min(said, 300) / 100
        if (
            not can_offer(word)
            or "." in word
            or (rapped + written < 2 and said < 6 and word not in slang)
        ):
            continue
        if (
            word not in dictionary()
            and (pronounce(word).guessed or not said)
            and not (written and rapped > 1)
        ):
            continue  # Misspellings, mostly.
        if (len(word) == 2 and said < 500) or re.search(r"(.)\1\1|^[^aeiouy]+h$|hh$", word):
            continue  # Scraps and stretched words.
        if syllables(word) >= len(word.removesuffix("s")) > 1:
            if rapped >= 8:
                entries[word] = Entry(word, re.sub("S$", "s", word.upper()), uses / 2)
            continue
        if word.endswith("'s") or word in _MISSPELT:
            continue
        if not _is_name(found, word):
            entries[word] = Entry(
                word, word, max(uses, 0.1) * (1 if said or word in slang else 0.3)
            )
        elif rapped >= 8 and said >= 10:
            entries[word] = Entry(word, word.capitalize(), uses / 4)
    return entries


def _phrases(found: Evidence, words: dict[str, Entry]) -> Iterator[Entry]:
    for text, stickiness in found.open_text.natural():
        if text not in found.in_talk and text not in found.in_verse.ends:
            continue
        said, parts = found.open_text.ends[text], text.split()
        rapped = found.rap_ends[text]
        attested = said + 1.5 * rapped + found.in_verse.ends[text] / 2
        plain = all(
            found.open_text.words[w] >= 10
            and w in dictionary()
            and w not in _MISSPELT
            and not _is_name(found, w)
            for w in parts
        )
        if (
            attested >= 2
            and plain
            and words.get(parts[-1], _NONE).shown == parts[-1]
            and can_offer(text)
            and sum(map(syllables, parts)) <= 5
        ):
            yield Entry(text, text, min(attested, 40) * min(1, max(0.3, stickiness / 6)))


def build_book(found: Evidence) -> Book:
    words = _words(found)
    entries = [*words.values(), *sorted(_phrases(found, words))]
    texts = {entry.text for entry in entries}
    pairs = [
        Pair(query, rhyme, uses)
        for (query, rhyme), uses in sorted(found.pairs.items())
        if uses >= 0.5
        and (query in texts or " " not in query)
        and (uses > 1 or " " not in query + rhyme)
    ]
    return Book.empty().extended(entries, pairs, {}, learned=False)
