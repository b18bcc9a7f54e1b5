import re
from typing import get_args

from verilit.inference.manifest import Role, manifests


def test_every_model_is_pinned():
    assert manifests()
    for manifest in manifests().values():
        assert re.fullmatch("[0-9a-f]{40}", manifest.revision)
        assert all(re.fullmatch("[0-9a-f]{64}", file.sha256) and file.size for file in manifest.files)


def test_each_role_has_one_default():
    assert sorted(manifest.role for manifest in manifests().values() if manifest.default) == sorted(get_args(Role))
