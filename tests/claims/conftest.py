import pytest

from claim_desk import ClaimDesk


@pytest.fixture
def desk(tmp_path, models, with_models):
    return ClaimDesk(tmp_path, models)
