import pytest

from verilit.core.errors import VerilitError
from verilit.settings import Settings, default_home, load_settings


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.delenv("VERILIT_OFFLINE")

    def from_text(text, encoding="utf-8"):
        (tmp_path / "settings.toml").write_text(text, encoding=encoding)
        return load_settings(tmp_path)

    return from_text


def test_an_empty_file_gives_the_defaults(load):
    assert load("") == Settings()


def test_the_home_comes_from_the_environment(home):
    assert default_home() == home


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_overrides_the_defaults(load, encoding):
    settings = load('offline = true\nsources = ["dblp"]\n[services]\ntimeout_seconds = 5\n', encoding)
    assert (settings.offline, settings.sources, settings.services.timeout_seconds) == (True, ("dblp",), 5.0)


def test_the_environment_overrides_the_file(load, monkeypatch):
    monkeypatch.setenv("VERILIT_MAILTO", "ada@example.org")
    monkeypatch.setenv("VERILIT_OFFLINE", "1")
    settings = load('offline = false\n[services]\nmailto = "ben@example.org"')
    assert (settings.offline, settings.services.mailto) == (True, "ada@example.org")


def test_keys_are_not_shown(load):
    assert "s3cret" not in repr(load('[services]\nopenalex_key = "s3cret"'))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ofline = true", "Did you mean `offline`"),
        ('mailto = "ada@example.org"', r"under \[services\]"),
        ('offline = "yes"', "must be true or false"),
        ("services = 3", r"must be a table: \[services\]"),
        ("[services]\ntimeout_seconds = -1", "cannot be negative"),
        ("[services]\ntimeout_seconds = inf", "must be a number"),
        ('[services]\ncrossref_url = "example.org"', "must start with http"),
        ("offline = \n", "not valid TOML.*line 1"),
    ],
)
def test_mistakes_are_named(load, text, message):
    with pytest.raises(VerilitError, match=message):
        load(text)
