"""An artist's lyrics from Genius, through the optional lyricsgenius library."""

from core.errors import InputError

PREFIX = "genius:"


def source(artist: str) -> str:
    """The name that the import is recorded under."""
    return PREFIX + " ".join(artist.lower().split())


def fetch(artist: str, token: str | None, most: int | None) -> list[str]:
    try:
        import lyricsgenius
    except ImportError:
        raise InputError(
            '--genius needs its extra; run `pip install ".[genius]"` in the checkout.'
        ) from None
    if not token:
        raise InputError(
            "Put a client access token from https://genius.com/api-clients in GENIUS_ACCESS_TOKEN."
        )
    try:
        found = lyricsgenius.Genius(token, timeout=15, retries=2).search_artist(
            artist, max_songs=most, get_full_info=False
        )
    except (OSError, AssertionError):  # The library asserts that each reply's status is 200.
        raise InputError(
            "Genius refused the request or cannot be reached; check GENIUS_ACCESS_TOKEN and the network."
        ) from None
    if found is None:
        raise InputError(f"Genius has no artist called {artist}.")
    return [song.lyrics for song in found.songs if song.lyrics]
