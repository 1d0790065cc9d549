import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from lyricsgenius.api.base import Sender

from core.audience import Member
from core.corpus import genius, imports, verses
from core.corpus.contributions import contribute
from core.errors import InputError
from tests.verses import FIRST, OTHER, SECOND, VERSE

PLAIN = f"{VERSE}\n\n{OTHER}\n"
GENIUS = f"3 ContributorsRaincoat Lyrics[Verse 1]\n{VERSE}\nYou might also like\n[Verse 2]\n{OTHER}12Embed"
FILES = {
    "plain.txt": PLAIN.encode(),
    "notepad.txt": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "unicode.txt": PLAIN.encode("utf-16"),
    "packed.txt.gz": gzip.compress(PLAIN.encode()),
    "genius.txt": GENIUS.encode(),
    "ohhla.txt": f"Artist: Someone\nAlbum:  Demo\nSong:   Raincoat\nTyped by: someone\n\n[Someone]\n{PLAIN}".encode(),
    "artist.json": json.dumps({"songs": [{"lyrics": GENIUS}, {"lyrics": None}]}).encode(
        "utf-8-sig"
    ),
    "songs.csv": f'title,raw_lyrics\nRaincoat,"{PLAIN}"\n'.encode("utf-8-sig"),
    "excel.CSV": f'My songs\n\nTitle;Lyrics;Lyrics URL\nRaincoat;"{PLAIN}";x\n;;\n'.encode(
        "cp1252"
    ),
    "rows.csv.gz": gzip.compress(
        "\n".join(
            ["song,lyric", *(f'a,"{line}"' for line in FIRST), *(f'b,"{line}"' for line in SECOND)]
        ).encode()
    ),
    "synced.lrc": (
        "[ti:Raincoat]\n"
        + "".join(f"[00:{n + 10}.40]{x}\n" for n, x in enumerate(PLAIN.split("\n")))
    ).encode(),
}


def bring(store, folder, name, data=None):
    (folder / name).write_bytes(FILES[name] if data is None else data)
    report = imports.Report()
    imports.import_file(store, folder / name, report, lambda _: None)
    return report


@pytest.mark.parametrize("name", FILES)
def test_each_shape_gives_the_same_two_verses_once(store, tmp_path, name):
    assert bring(store, tmp_path, name).verses == 2
    assert bring(store, tmp_path, name).verses == 0
    assert [verse.lines for verse in verses.for_training(store)] == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("empty.txt", b"", "no verse"),
        ("cut.json", b'{"songs": [{"lyr', "not valid JSON"),
        ("other.json", b'{"a": 1}', 'no "lyrics"'),
        ("other.csv", b"a,b\n1,2\n", "no column of lyrics"),
        ("loose.csv", b"title,lyrics\nx,one, two\n", "in quotes"),
        ("cut.txt.gz", FILES["packed.txt.gz"][:-20], "gzip"),
    ],
)
def test_a_bad_file_is_named(store, tmp_path, name, data, reason):
    with pytest.raises(InputError, match=f"{name}.*{reason}"):
        bring(store, tmp_path, name, data)


def test_removing_one_source_leaves_anothers_copy(store, tmp_path):
    contribute(store, Member(1, 1), VERSE)
    bring(store, tmp_path, "plain.txt")
    assert bring(store, tmp_path, "unicode.txt", PLAIN.replace("'", "’").encode()).duplicates == 2
    assert imports.remove(store, str(tmp_path / "plain.txt")) == 0
    assert imports.sources(store) == {str(tmp_path / "unicode.txt"): 2}
    assert imports.remove(store, str(tmp_path)) == 2
    assert verses.totals(store) == verses.Totals(verses=1, lines=4, contributors=1, imported=0)
    with pytest.raises(InputError, match="Nothing was imported"):
        imports.remove(store, str(tmp_path))


ARTIST = {"id": 7, "name": "Test Act", "url": "", "api_path": "", "image_url": "", "header_image_url": "",
          "is_meme_verified": False, "is_verified": False}  # fmt: skip
SONG = {"id": 8, "title": "Raincoat", "url": "https://genius.com/raincoat-lyrics", "path": "/raincoat-lyrics",
        "lyrics_state": "complete", "primary_artist": ARTIST}  # fmt: skip


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        path, hits = (
            self.path.split("?")[0],
            [{"index": "artist", "type": "artist", "result": ARTIST}],
        )
        replies = {
            "/public/search/multi": {"sections": [{"type": "artist", "hits": hits}]},
            "/api/artists/7": {"artist": ARTIST},
            "/api/artists/7/songs": {"songs": [SONG], "next_page": None},
        }
        page = f'<div data-lyrics-container="true">{PLAIN.replace(chr(10), "<br/>")}</div>'
        refused = path.startswith("/api") and self.headers["Authorization"] != "Bearer good"
        self.send_response(401 if refused else 200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(
            (json.dumps({"response": replies[path]}) if path in replies else page).encode()
        )


def test_genius_through_a_loopback_stand_in(store, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        for name, folder in (
            ("API_ROOT", "api"),
            ("PUBLIC_API_ROOT", "public"),
            ("WEB_ROOT", "web"),
        ):
            monkeypatch.setattr(Sender, name, f"http://127.0.0.1:{server.server_port}/{folder}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            songs = genius.fetch("Test Act", "good", None)
            with pytest.raises(InputError, match="GENIUS_ACCESS_TOKEN"):
                genius.fetch("Test Act", "bad", None)
        finally:
            server.shutdown()
    imports.import_songs(store, genius.source("Test Act"), songs, imports.Report())
    assert [verse.lines for verse in verses.for_training(store)] == [FIRST, SECOND]
    assert imports.remove(store, genius.source("test  act")) == 2
