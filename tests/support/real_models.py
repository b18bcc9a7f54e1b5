"""Fixtures for the real models, which are fetched once into the user's own models folder."""

import pytest

from verilit.inference.manifest import manifests
from verilit.inference.models import Models
from verilit.inference.store import ModelStore
from verilit.settings import models_folder

# Read on import, before any test's environment hides it.
_FOLDER = models_folder()


@pytest.fixture(scope="session")
def model_store():
    """Holds the default encoders. Call `get` for another."""
    store = ModelStore(_FOLDER)
    for manifest in manifests().values():
        if manifest.default and manifest.role != "writer":
            store.get(manifest.name)
    return store


@pytest.fixture(scope="session")
def models(model_store):
    """The default models, loaded once for all tests."""
    return Models(model_store)


@pytest.fixture
def with_models(model_store, home, monkeypatch):
    """Lets verilit find the models. It asks for `home` so as to come after it, since that hides them."""
    monkeypatch.setenv("VERILIT_MODELS", str(model_store.folder))
    return model_store
