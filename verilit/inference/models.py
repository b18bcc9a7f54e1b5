"""The models that a workspace uses."""

from functools import cached_property
from typing import TYPE_CHECKING

from verilit.inference.manifest import default_model, find_manifest
from verilit.inference.store import ModelStore

if TYPE_CHECKING:
    from verilit.inference.runners import Embedder, Entailment, Reranker


class Models:
    """Each is None when it is not installed. That is remembered, so make a new `Models` after a download."""

    def __init__(self, store: ModelStore, embedder_name: str | None = None) -> None:
        self._store = store
        self._embedder_name = find_manifest(embedder_name or default_model("embedder"), "embedder").name

    @cached_property
    def embedder(self) -> "Embedder | None":
        if not self._store.is_installed(self._embedder_name):
            return None
        from verilit.inference.runners import Embedder

        return Embedder(self._store, self._embedder_name)

    @cached_property
    def reranker(self) -> "Reranker | None":
        if not self._store.is_installed(default_model("reranker")):
            return None
        from verilit.inference.runners import Reranker

        return Reranker(self._store)

    @cached_property
    def entailment(self) -> "Entailment | None":
        if not self._store.is_installed(default_model("entailment")):
            return None
        from verilit.inference.runners import Entailment

        return Entailment(self._store)
