"""The rhyme scheme labelers: hidden Markov models over line endings, trained by EM."""
