"""Everything Barsmith knows about rhyme. Nothing here imports Discord."""
