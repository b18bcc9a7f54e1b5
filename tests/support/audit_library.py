"""The demo's invented papers as a library to audit."""

import shutil

import pytest

from verilit.bundled import bundled_folder
from verilit.workspace import Workspace


@pytest.fixture(scope="session")
def _audited_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("audited")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VERILIT_MODELS", str(tmp_path_factory.mktemp("no-models")))
        Workspace(home, offline=True).add(bundled_folder("library") / "papers")
    return home


@pytest.fixture
def library(_audited_home, home):
    """The demo's papers in the test's own home. Without models, a question takes milliseconds."""
    shutil.copytree(_audited_home, home)
    return Workspace(home)
