import os

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["real_models"]

settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's home or settings, and none uses the network unless it asks to."""
    for name in [name for name in os.environ if name.startswith("VERILIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("VERILIT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("VERILIT_MODELS", str(tmp_path / "no-models"))
    monkeypatch.setenv("VERILIT_OFFLINE", "1")
    return tmp_path / "home"
