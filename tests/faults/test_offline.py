"""strace sees every socket, those of child processes and of compiled libraries too."""

import re
import shutil

import pytest

from fake_services import FakeServices
from library_samples import DOI, entry, write_bib

pytestmark = pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")


@pytest.fixture
def sockets(verilit, tmp_path, monkeypatch):
    """Those that a command opens. The network is allowed, and every service is on loopback."""
    log = tmp_path / "strace.log"

    def run(*words):
        done = verilit(*words, before=["strace", "-f", "--seccomp-bpf", "-e", "trace=socket", "-o", log])
        assert done.returncode in (0, 1), done.stderr
        return re.findall(r"socket\((\w+)", log.read_text())

    with FakeServices() as fake:
        for name, value in fake.environment().items():
            monkeypatch.setenv(name, value)
        yield run


def test_no_command_opens_a_socket_offline(sockets, with_models, shelf, tmp_path):
    draft = tmp_path / "draft.md"
    draft.write_text("Harbour clocks drift in winter [@quill2019].\n")
    bib = write_bib(tmp_path / "cited.bib", entry(doi=DOI))
    for words in (
        ["add", shelf],
        ["ask", "Why do harbour clocks drift?"],
        ["check", draft, "--bib", bib, "--claims"],
        ["fix", bib],
        ["doctor"],
    ):
        assert sockets(*words, "--offline") == [], words
    assert "AF_INET" in sockets("check", bib)


def test_a_chroma_server_is_not_asked_offline(sockets, with_models, home, tmp_path):
    with FakeServices() as listener:
        home.mkdir()
        (home / "settings.toml").write_text(f'chroma_url = "{listener.url}"')
        assert sockets("add", write_bib(tmp_path / "a.bib", entry()), "--offline") == []
