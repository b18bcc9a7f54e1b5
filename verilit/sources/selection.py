"""Opens the sources that a run may ask."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from verilit.core.errors import VerilitError
from verilit.settings import ServiceSettings
from verilit.sources.base import Source
from verilit.sources.held import HeldPdfs
from verilit.sources.remote import remote_sources
from verilit.sources.snapshots.source import SnapshotSource
from verilit.store.replies import ReplyStore
from verilit.store.snapshots.shelf import SnapshotShelf

ALL_SNAPSHOTS = "snapshots"


@dataclass(frozen=True, slots=True)
class Sources:
    local: Sequence[Source] = ()  # all are asked
    remote: Sequence[Source] = ()  # each is asked only about what is still open
    retraction_lists: Sequence[Source] = ()  # these confirm no field
    last_resort: Sequence[Source] = ()  # asked only about what no other source could speak to


@contextmanager
def open_sources(
    catalogue: sqlite3.Connection,
    shelf: SnapshotShelf,
    services: ServiceSettings,
    *,
    offline: bool,
    names: Sequence[str] = (),
) -> Iterator[Sources]:
    """Those with the given names, or all."""
    snapshots = [SnapshotSource(snapshot, shelf.folder) for snapshot in shelf.all()]
    with remote_sources(services, ReplyStore(catalogue), offline=offline) as remote:
        known = [ALL_SNAPSHOTS, HeldPdfs.name, *(source.name for source in (*snapshots, *remote))]
        if unknown := [name for name in names if name not in known]:
            raise VerilitError(f"There is no source named “{unknown[0]}”. Choose from: {', '.join(known)}.")
        chosen = [source for source in snapshots if not names or source.name in names or ALL_SNAPSHOTS in names]
        yield Sources(
            local=[source for source in chosen if not source.knows_retractions],
            remote=[source for source in remote if not names or source.name in names],
            retraction_lists=[source for source in chosen if source.knows_retractions],
            last_resort=[HeldPdfs(catalogue)] if not names or HeldPdfs.name in names else [],
        )
