import io
import json
import re
import subprocess
import sys
import tomllib

import pytest

from bot.settings import Settings, load_settings
from bot.terminal.cli import cli, main
from core.resources import ROOT
from tests.verses import FIRST, OTHER, VERSE


@pytest.fixture
def barsmith(tmp_path, monkeypatch, capsys):
    """Runs a command. Returns what it printed, or on failure raises SystemExit with its sentence."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BARSMITH_HOME", str(tmp_path / "home"))

    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        main(list(arguments))
        return capsys.readouterr().out

    return run


def rows(text):
    return [json.loads(row) for row in text.splitlines()]


def test_rhyme_json(barsmith):
    first, second = rows(barsmith("rhyme", "money", "paper chase", "--limit", "5", "--json"))
    assert (first["query"], second["query"], len(first["rhymes"])) == ("money", "paper chase", 5)
    assert first["rhymes"][0].keys() >= {"text", "kind", "syllables", "score"}


def test_scheme_from_a_file_or_standard_input(barsmith, tmp_path):
    (tmp_path / "verse.txt").write_text(VERSE, encoding="utf-16")
    (result,) = rows(barsmith("scheme", "verse.txt", "--json", "--png", "out.png"))
    assert (result["lines"], result["scheme"]) == (FIRST, list("AABB"))
    assert [[2, 9], [3, 12]] in result["groups"]
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")
    assert "Scheme: AABB" in barsmith("scheme", typed=VERSE)


def test_jsonl_keeps_lines_as_given_and_eval_scores_them(barsmith):
    row = {
        "lines": ["[Hook] a cat", "", "a hat", "a dog"],
        "scheme": [1, 0, 1, 1],
        "rhymes": [[[0, 2], [2, 1]]],
    }
    assert (
        rows(barsmith("scheme", "--jsonl", "-", typed=json.dumps(row)))[0]["lines"] == row["lines"]
    )
    ends, everything = rows(barsmith("eval", "-", "--json", typed=json.dumps(row)))
    assert (ends["precision"], ends["recall"], ends["f1"], everything["f1"]) == (100, 33.3, 50, 100)


@pytest.mark.parametrize("labels", [[1], [1, "0"], [1, None]])
def test_eval_names_the_line_with_bad_labels(barsmith, labels):
    with pytest.raises(SystemExit, match=r"Line 1 needs.*scheme"):
        barsmith("eval", "-", typed=json.dumps({"lines": ["a cat", "a hat"], "scheme": labels}))


def test_bars_json(barsmith):
    first, second = rows(barsmith("bars", "--count", "2", "--seed", "1", "--json", "--end", "gold"))
    assert first != second and first["lines"][1].endswith("gold")


def test_import_goes_on_past_a_bad_file_then_trains_and_backs_up(barsmith, tmp_path, capsys):
    (tmp_path / "lyrics").mkdir()
    for name, text in {"a.json": "{", "b.txt": VERSE, "c.txt": OTHER, ".hidden": "x\ny"}.items():
        (tmp_path / "lyrics" / name).write_text(text, encoding="utf-8")
    with pytest.raises(SystemExit, match="1"):
        barsmith("import", "lyrics")
    out, err = capsys.readouterr()
    assert "Added 2 verses" in out and "a.json" in err
    assert (
        rows(barsmith("corpus", "stats", "--json"))[0].items() >= {"verses": 2, "lines": 8}.items()
    )
    assert "was published" in barsmith("train", "labeler")
    assert "Saved" in barsmith("backup", "copy.db")
    assert "2 verses" in barsmith("import", "--remove", "lyrics")
    assert "held back" in barsmith("train", "labeler")


def test_chat(barsmith):
    typed = f"/rhyme word:night about:money\n/nope\n/scheme\n{VERSE}\n.\n/bars lines:x\n/contribute\n{VERSE}\n.\ny\nn\n"
    out = barsmith("chat", typed=typed + "/corpus mine\n/corpus forget\ny\n/help\n")
    expected = [
        "price",
        "don't know that command",
        "Scheme: AABB",
        "whole number",
        "Thanks",
        "Verse 1",
        "Deleted 1",
    ]
    assert re.search(".*".join(expected), out, re.DOTALL)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["run"], "DISCORD_TOKEN"),
        (["rhyme", "!!"], "needs a word"),
        (["scheme", "missing.txt"], "does not exist"),
        (["scheme"], "no words"),
        (["scheme", "--jsonl"], "empty"),
        (["bars", "--lines", "99"], "from 2 to 16"),
        (["backup", "no/such/folder.db"], "No such file"),
        (["import", "--genius", "Anyone"], "GENIUS_ACCESS_TOKEN"),
    ],
)
def test_bad_input_gets_one_sentence(barsmith, arguments, advice):
    with pytest.raises(SystemExit, match=advice) as stopped:
        barsmith(*arguments)
    assert "\n" not in stopped.value.code


@pytest.mark.parametrize(
    ("config", "advice"),
    [
        ("retrain_minuets = 5", "`retrain_minuets`"),
        ("http_port = 'x'", "`http_port`"),
        ("= =", "not valid TOML"),
        ("token = 'x'", "DISCORD_TOKEN"),
    ],
)
def test_a_bad_setting_is_named(barsmith, tmp_path, config, advice):
    (tmp_path / "config.toml").write_text(config)
    with pytest.raises(SystemExit, match=advice):
        barsmith("rhyme", "flow")


def test_variables_override_the_file(tmp_path, monkeypatch):
    (tmp_path / "my.toml").write_text("http_port = 1\nsharding = true", encoding="utf-8-sig")
    monkeypatch.setenv("BARSMITH_HTTP_PORT", "2")
    settings = load_settings(tmp_path / "my.toml")
    assert (settings.http_port, settings.sharding) == (2, True)


def test_the_example_config_shows_every_default():
    example = tomllib.loads((ROOT / "config.example.toml").read_text())
    assert example == {
        name: field.default for name, field in Settings.model_fields.items() if name != "home"
    }


def test_every_command_is_in_the_manual():
    manual = (ROOT / "docs" / "terminal.md").read_text(encoding="utf-8")
    assert all(f"barsmith {name}" in manual for name in cli.commands)


def test_rhyming_imports_neither_torch_nor_discord():
    script = "import sys, bot.terminal.cli as c; c.main(['rhyme', 'go'])\n"
    script += "assert not {'torch', 'discord'} & set(sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=False).returncode
        == 0
    )


def test_the_core_never_imports_discord_or_the_front_ends():
    sources = [path.read_text(encoding="utf-8") for path in (ROOT / "core").rglob("*.py")]
    assert not any(
        re.search(r"^\s*(from|import) (discord|bot)\b", source, re.MULTILINE) for source in sources
    )
