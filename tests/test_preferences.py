import shutil
import subprocess

import pytest

from verilit.cli import main
from verilit.core.errors import VerilitError
from verilit.workspace import Workspace


def test_a_change_keeps_the_files_comments_and_holds_in_the_next_run(home):
    home.mkdir()
    (home / "settings.toml").write_text("# Mine.\n[services]\ntimeout_seconds = 5 # slow train\n")
    Workspace().change_settings({"theme": "light", "services.mailto": 'a"b@example.org'})
    settings = Workspace().settings
    assert (settings.theme, settings.services.mailto, settings.services.timeout_seconds) == (
        "light",
        'a"b@example.org',
        5,
    )
    assert "# slow train" in (home / "settings.toml").read_text()


@pytest.mark.parametrize("change", [{"them": "x"}, {"offline": "yes"}, {"strategy": "bold"}, {"embedder": "none"}])
def test_a_refused_value_changes_nothing(home, change):
    with pytest.raises(VerilitError):
        Workspace().change_settings(change)
    assert not (home / "settings.toml").exists()


def test_a_workspace_opened_offline_stays_so(monkeypatch):
    monkeypatch.delenv("VERILIT_OFFLINE")
    forced, free = Workspace(offline=True), Workspace()
    for workspace in (forced, free):
        workspace.change_settings({"offline": True})
        workspace.change_settings({"offline": False})
    assert (forced.settings.offline, free.settings.offline) == (True, False)


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(("typed", "offered"), [("sna", "snapshot"), ("check --rep", "--report")])
def test_bash_completes_commands_and_flags(capsys, typed, offered):
    assert main(["completion", "bash"]) == 0
    call = f'COMP_WORDS=(verilit {typed}); COMP_CWORD={len(typed.split())}; _shtab_verilit; echo "${{COMPREPLY[@]}}"'
    done = subprocess.run(["bash"], input=f"{capsys.readouterr().out}\n{call}", capture_output=True, text=True)
    assert done.stdout.split() == [offered]
