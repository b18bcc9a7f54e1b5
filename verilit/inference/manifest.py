"""What verilit knows of each model before it has it: one TOML file each in `models/`."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Literal

from verilit.bundled import bundled_folder
from verilit.core.errors import VerilitError

Role = Literal["embedder", "reranker", "entailment", "writer"]
Precision = Literal["float32", "int8", "int4"]


@dataclass(frozen=True, slots=True)
class PinnedFile:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True, slots=True)
class Manifest:
    name: str
    role: Role
    repository: str
    revision: str
    licence: str
    languages: tuple[str, ...]  # ISO 639-1
    files: tuple[PinnedFile, ...]
    max_tokens: int
    dimension: int
    precision: Precision = "float32"
    default: bool = False  # for its role
    query_prefix: str = ""
    document_prefix: str = ""

    @property
    def download_size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def is_ready_made(self) -> bool:
        return self.files[0].name.endswith(".gguf")


@cache
def manifests() -> Mapping[str, Manifest]:
    """Every model that verilit can fetch, by name."""
    found = map(_read, sorted(bundled_folder("models").glob("*.toml")))
    return MappingProxyType({manifest.name: manifest for manifest in found})


def find_manifest(name: str, role: Role | None = None) -> Manifest:
    choices = {manifest.name: manifest for manifest in manifests().values() if role in (None, manifest.role)}
    if name not in choices:
        raise VerilitError(f"There is no {role or 'model'} called “{name}”. Use one of: {', '.join(choices)}.")
    return choices[name]


def default_model(role: Role) -> str:
    return next(manifest.name for manifest in manifests().values() if manifest.role == role and manifest.default)


def _read(path: Path) -> Manifest:
    table = tomllib.loads(path.read_text(encoding="utf-8"))
    table["files"] = tuple(PinnedFile(**file) for file in table["files"])
    table["languages"] = tuple(table["languages"])
    return Manifest(**table)
