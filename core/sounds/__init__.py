"""From words to sounds, and the one measure of how well two endings rhyme."""
