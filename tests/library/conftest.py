import pytest

from verilit.readers.isolation import IsolatedReader
from verilit.workspace import Workspace


@pytest.fixture(scope="session")
def _reader():
    with IsolatedReader() as reader:
        yield reader


@pytest.fixture(autouse=True)
def one_reading_process(_reader, monkeypatch):
    """Starting one for every test would take most of the time. tests/faults runs them as they really are."""
    monkeypatch.setattr("verilit.library.pdf_reading.PdfReaders._read", lambda _, path: _read(_reader, path))


def _read(reader, path):
    from verilit.library.pdf_reading import read_content

    return reader.read(read_content, path)


@pytest.fixture
def workspace(home):
    return Workspace(home)


@pytest.fixture
def shelf(tmp_path):
    """The user's folder of papers."""
    (folder := tmp_path / "my papers 论文").mkdir()
    return folder
