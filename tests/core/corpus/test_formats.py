import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from core.audience import Member
from core.corpus import imports, runs, servers, verses
from core.corpus.contributions import contribute
from core.corpus.database import Store
from core.errors import RefusedError
from core.home import Home
from core.text.runs import digests
from core.text.words import keys
from tests.verses import FIRST, OTHER, SECOND


def test_a_database_of_the_first_format_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "corpus.db")) as db:
        db.executescript(Path(__file__).with_name("format-1.sql").read_text(encoding="utf-8"))
    store = Store(Home(tmp_path))
    stored = [(verse.lines, verse.author) for verse in verses.for_training(store, generator=True)]
    assert stored == [(FIRST[:2], Member(1, 10)), (SECOND[:2], None)]
    assert (
        servers.settings(store, 10).profanity and runs.last(store, "labeler").outcome == "published"
    )
    with pytest.raises(RefusedError, match="blocked"):
        contribute(store, Member(2, 10), OTHER)

    # Stored digests must go on matching those that are made now.
    assert verses.CorpusRuns(store).current().holds_any(digests([keys(FIRST[0])[1:]]))
    report = imports.Report()
    imports.import_songs(store, "lyrics.txt", ["\n".join(SECOND[:2])], report)
    assert (report.verses, report.duplicates) == (0, 1)
