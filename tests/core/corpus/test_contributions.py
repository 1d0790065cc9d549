import random
import sqlite3
import stat
from contextlib import closing

import pytest

from core.audience import Member
from core.corpus import backups, contributions, erasure, servers, verses
from core.corpus.contributions import contribute
from core.corpus.database import Store, connected
from core.errors import BarsmithError, InputError, RefusedError, StorageError
from core.resources import starter_verses
from tests.verses import OTHER, VERSE, files_holding

ANN, BEN, ANN_ELSEWHERE = Member(1, 10), Member(2, 10), Member(1, 20)
SECRET = "zorblat on the beat\nkwazix in the seat"


def test_a_verse_is_stored_with_its_author_and_consent(store):
    receipt = contribute(store, ANN, f"[Verse 1]\n{VERSE}")
    with Store(store.home).reading() as db:
        (row,) = db["verses"].rows
    assert (row["id"], row["author_id"], row["server_id"], row["lines"]) == (receipt.id, 1, 10, 4)
    assert (row["text"], row["typed"]) == (VERSE, f"[Verse 1]\n{VERSE}")
    assert (row["consent"], row["generator_consent"]) == (contributions.CONSENT, None)
    assert row["created_at"] > 0
    assert stat.S_IMODE(store.home.database.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("only one line", "two lines"),
        (f"{VERSE}\nhear it at https://example.com", "link"),
        (f"{VERSE}\njoin discord.gg/abc", "link"),
        ("buy it now\n" * 30, "over and over"),
        ("word " * 900, "4,000"),
    ],
)
def test_refusals(store, text, reason):
    with pytest.raises(BarsmithError, match=reason):
        contribute(store, ANN, text)
    assert verses.totals(store).verses == 0


def test_a_flood_is_stopped(store):
    some = starter_verses()[::100][: contributions.PER_HOUR + 1]
    for lines in some[:-1]:
        contribute(store, ANN, "\n".join(lines))
    with pytest.raises(RefusedError, match="in an hour"):
        contribute(store, ANN, "\n".join(some[-1]))


def test_a_copy_is_refused_on_the_same_server_only(store):
    contribute(store, ANN, VERSE)
    near = VERSE.upper().replace("THERMOS", "sandwich")
    with pytest.raises(RefusedError, match="Another member"):
        contribute(store, BEN, near)
    contribute(store, Member(2, 20), near)
    contribute(store, Member(3, None), near)
    contribute(store, Member(4, None), near)
    erasure.forget(store, ANN.user)
    assert verses.totals(store).verses == 3


def test_a_revision_replaces_its_draft_and_hands_it_back(store):
    contribute(store, ANN, VERSE)
    contribute(store, ANN, OTHER)
    revised = VERSE.replace("thermos", "sandwich") + "\none more line to close it out"
    assert contribute(store, ANN, revised).replaced == VERSE
    assert [verse.typed for verse in verses.by_author(store, 1)] == [OTHER, revised]
    assert not files_holding(store.home.path, "thermos")


def test_server_settings_reach_that_server_alone(store):
    servers.configure(store, 10, contributions="off")
    servers.configure(store, 10, profanity=True)
    assert servers.settings(store, 10) == servers.ServerSettings(True, "off")
    assert servers.settings(store, 20) == servers.settings(store, None) == servers.ServerSettings()
    with pytest.raises(RefusedError, match="turned contributions off"):
        contribute(store, ANN, VERSE)
    servers.set_blocked(store, Member(2, 30), True)
    with pytest.raises(RefusedError, match="blocked"):
        contribute(store, Member(2, 30), VERSE)
    assert contribute(store, Member(2, 20), VERSE).id


def test_a_held_verse_is_not_trained_on_until_approved(store):
    servers.configure(store, 10, contributions="review")
    held = contribute(store, ANN, VERSE)
    assert held.pending and not list(verses.for_training(store))
    assert not servers.approve(store, 20, held.id) and not erasure.reject(store, 20, held.id)
    assert servers.approve(store, 10, held.id) and not erasure.reject(store, 10, held.id)
    assert len(list(verses.for_training(store))) == 1
    assert not list(verses.for_training(store, generator=True))


def test_nobody_deletes_anothers_verse(store):
    number = contribute(store, ANN, VERSE).id
    assert erasure.delete_own(store, BEN.user, number).verses == 0
    assert erasure.remove_from_server(store, 20, verse=number, user=None).verses == 0
    assert erasure.remove_from_server(store, 10, verse=number, user=None).verses == 1


def test_forgetting_reaches_the_log_and_the_backups(store, tmp_path):
    with store.reading() as bystander:  # An open connection keeps the log from being removed.
        bystander["verses"].count_where()
        contribute(store, ANN, SECRET)
        contribute(store, ANN_ELSEWHERE, SECRET)
        contribute(store, BEN, VERSE)
        backups.back_up(store, tmp_path / "copy.db")
        assert {path.name for path in files_holding(tmp_path, "zorblat")} == {
            "copy.db",
            "corpus.db-wal",
        }
        assert erasure.forget(store, ANN.user) == (2, True)
        assert not files_holding(tmp_path, "zorblat")
    with connected(tmp_path / "copy.db") as copy:
        assert [row["text"] for row in copy["verses"].rows] == [VERSE]


def test_no_trace_stays_where_sqlite_has_moved_a_row(store):
    rng, live = random.Random(0), {}
    for _ in range(60):
        with store.writing() as db:
            for _ in range(25):
                mark = f"mark{rng.getrandbits(40):x}."
                row = verses.new_row([mark * rng.randint(2, 40)], [["x"] * rng.randint(7, 70)])
                live[db.table("verses").insert(row).last_rowid] = mark
        gone = rng.sample(sorted(live), 20)
        erasure.erase(store, f"id IN ({', '.join('?' * len(gone))})", gone)
        on_disk = store.home.database.read_bytes()
        assert not [number for number in gone if live.pop(number).encode() in on_disk]


def test_a_backup_out_of_reach_is_cleared_later(store, tmp_path):
    contribute(store, ANN, SECRET)
    backups.back_up(store, tmp_path / "copy.db")
    with connected(tmp_path / "copy.db") as copy:
        copy.execute("BEGIN IMMEDIATE")
        assert erasure.forget(store, ANN.user) == (1, False)
    assert erasure.sweep(store)
    assert not files_holding(tmp_path, "zorblat")


def test_a_backup_overwrites_nothing(store):
    contribute(store, ANN, VERSE)
    with pytest.raises(InputError, match="already exists"):
        backups.back_up(store, store.home.database)
    assert verses.totals(store).verses == 1


def test_a_locked_database_is_named_and_loses_nothing(store):
    contribute(store, ANN, VERSE)
    with closing(sqlite3.connect(store.home.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StorageError, match="locked"):
            contribute(store, BEN, OTHER)
    assert verses.totals(store).verses == 1


def test_a_full_disk_is_named_and_rolls_back(store):
    contribute(store, ANN, VERSE)
    with pytest.raises(StorageError, match="disk is full"), store.writing() as db:
        db.execute("PRAGMA max_page_count = 1")
        db.execute("DELETE FROM verses")
        db.table("state").insert({"key": "big", "value": "x" * 100_000})
    assert verses.totals(store).verses == 1
