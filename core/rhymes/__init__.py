"""RhymeFinder: rhymes from neighbouring corpus lines, and from the lexicon by sound."""
