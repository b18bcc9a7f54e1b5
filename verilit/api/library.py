"""Keeping the library."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from verilit.api.home import AnyPath
from verilit.api.models import ModelKeeping
from verilit.api.references import References
from verilit.core.library import Added, Gap, HeldPaper
from verilit.core.progress import OnProgress, ignore_progress

if TYPE_CHECKING:
    from verilit.store.library.chroma import VectorIndex
    from verilit.store.library.reader import LibraryReader


class Library(References, ModelKeeping):
    def add(self, *paths: AnyPath, on_progress: OnProgress = ignore_progress) -> Added:
        """Adds the entries of bibliographies."""
        from verilit.library.embedding import embed
        from verilit.library.entries import Entries, named
        from verilit.library.outcome import Outcome
        from verilit.readers.bibliography import read_bibliography
        from verilit.store.catalogue import transaction

        outcome = Outcome()
        with self._catalogue() as catalogue:
            for path in (Path(path).resolve() for path in paths):
                with transaction(catalogue):
                    for name, reference in named(read_bibliography(path).references):
                        Entries(catalogue, outcome).take(str(path), name, reference, revive=True)
            if embedder := self._models.embedder:
                embed(catalogue, embedder, on_progress)
                if index := self._index():
                    index.update(on_progress)
        with self._reading() as library:
            return Added(problems=outcome.problems, counts=library.counts(), gaps=library.gaps())

    def papers(self) -> list[HeldPaper]:
        with self._reading() as library:
            return library.papers()

    def library_gaps(self) -> list[Gap]:
        """Why a search of the library may miss something."""
        with self._reading() as library:
            return library.gaps()

    @contextmanager
    def _reading(self) -> Iterator["LibraryReader"]:
        """A steady view of the library. To write meanwhile, open another connection."""
        from verilit.store.library.reader import LibraryReader

        with self._catalogue() as catalogue:
            catalogue.execute("BEGIN")
            yield LibraryReader(catalogue, self._installed_embedder(), self._index())

    def _installed_embedder(self) -> str | None:
        [model] = self.models("embedder")
        if model.installed and "_models" in vars(self) and self._models.embedder is None:
            del self._models  # another process has installed it since
        return model.name if model.installed else None

    def _index(self) -> "VectorIndex | None":
        """None where it would need the network, offline. The catalogue's own vectors then serve."""
        from verilit.store.library.chroma import VectorIndex

        server = self.settings.chroma_url
        return None if server and self.settings.offline else VectorIndex.of(self.home, server)
