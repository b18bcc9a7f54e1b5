"""Keeping the models."""

from contextlib import suppress
from pathlib import Path

from verilit.api.home import AnyPath, Home
from verilit.core.errors import VerilitError
from verilit.core.library import ModelInfo
from verilit.core.progress import OnProgress, ignore_progress
from verilit.settings import models_folder


class ModelKeeping(Home):
    def models(self, name: str | None = None) -> list[ModelInfo]:
        """Every model that verilit can use, or the one of this name, or the one in use for this role."""
        from verilit.inference.manifest import default_model, find_manifest, manifests
        from verilit.inference.store import ModelStore

        store, every = ModelStore(models_folder()), manifests().values()
        in_use = {manifest.role: default_model(manifest.role) for manifest in every}
        in_use["embedder"] = find_manifest(self.settings.embedder or in_use["embedder"], "embedder").name
        models = [
            ModelInfo(m.name, m.role, m.download_size, m.licence, store.is_installed(m.name), in_use[m.role] == m.name)
            for m in every
        ]
        if name is None:
            return models
        if chosen := [model for model in models if model.name == name or (model.role == name and model.in_use)]:
            return chosen
        choices = ", ".join([*sorted(in_use), *(model.name for model in models)])
        raise VerilitError(f"There is no role or model called “{name}”. Use one of: {choices}.")

    def get_models(
        self, name: str | None = None, *, from_folder: AnyPath | None = None, on_progress: OnProgress = ignore_progress
    ) -> list[ModelInfo]:
        """Installs or mends one model, by name or role, or else those that search and claim checking need."""
        from verilit.inference.store import ModelStore

        store, folder = ModelStore(models_folder()), Path(from_folder).expanduser() if from_folder else None
        wanted = [model.name for model in self.models(name) if name or model.in_use]
        try:
            for model in wanted:
                store.get(model, on_progress, offline=self.settings.offline, from_folder=folder)
        finally:
            with suppress(AttributeError):
                del self._models
        return [model for model in self.models() if model.name in wanted]
