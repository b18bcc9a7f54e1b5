"""Brings a model's pinned files from the Hugging Face hub or from a folder, and proves them by their hashes."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from verilit.core.errors import UnreadableFile, VerilitError
from verilit.core.progress import OnProgress, Progress
from verilit.inference.manifest import Manifest, PinnedFile

_HUB = "https://huggingface.co"
_TIMEOUT_SECONDS = 30
_BLOCK_BYTES = 1 << 18


def check_folder(manifest: Manifest, folder: Path) -> Path:
    """The files may lie in the folder itself, or in one inside it that is named after the model."""
    if (folder / manifest.name).is_dir():
        folder /= manifest.name
    remedy = f"Copy it from {manifest.repository} on Hugging Face, at revision {manifest.revision}."
    for file in manifest.files:
        path = folder / file.name
        if not path.is_file():
            raise UnreadableFile(path, f"This file of {manifest.name} is missing. {remedy}")
        if not _matches(path, file):
            raise UnreadableFile(path, f"This is not the file that {manifest.name} needs: its hash differs. {remedy}")
    return folder


def download(manifest: Manifest, folder: Path, on_progress: OnProgress) -> None:
    """Carries on from whatever an earlier try left in the folder."""
    finished = 0

    def report(size: int) -> None:
        on_progress(Progress(f"Downloading {manifest.name}", finished + size, manifest.download_size, "bytes"))

    for file in manifest.files:
        path = folder / file.name
        path.touch()
        resumed = path.stat().st_size > 0
        whole = _complete(manifest, file, path, report)
        if not whole and resumed:  # the fault may lie in the part that was kept
            whole = _complete(manifest, file, path, report)
        if not whole:
            raise VerilitError(
                f"The {file.name} that arrived for {manifest.name} has the wrong hash, so it was discarded. "
                "A proxy or a sign-in page may have replaced it. Try again on another network."
            )
        finished += file.size


def _complete(manifest: Manifest, file: PinnedFile, path: Path, report: Callable[[int], None]) -> bool:
    """Fetches the rest of a file, and empties it if it then proves wrong."""
    report(min(path.stat().st_size, file.size))
    if path.stat().st_size < file.size:
        _fetch_rest(manifest, file, path, report)
    if _matches(path, file):
        return True
    path.write_bytes(b"")
    return False


def _fetch_rest(manifest: Manifest, file: PinnedFile, path: Path, report: Callable[[int], None]) -> None:
    """Uses the hub's client but not `hf_hub_download`, which starts an interrupted file again from nothing."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import constants, get_session, hf_hub_url
    from huggingface_hub.errors import OfflineModeIsEnabled
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]  # the client's own, exported lazily

    endpoint = os.environ.get("HF_ENDPOINT", "").rstrip("/") or _HUB
    address = hf_hub_url(manifest.repository, file.name, revision=manifest.revision, endpoint=endpoint)
    headers = {"User-Agent": "verilit", "Accept-Encoding": "identity"}
    if kept := path.stat().st_size:
        headers["Range"] = f"bytes={kept}-"
    timeout = max(_TIMEOUT_SECONDS, constants.HF_HUB_DOWNLOAD_TIMEOUT)
    try:
        with get_session().stream("GET", address, headers=headers, timeout=timeout) as reply:
            if not reply.is_success:
                raise VerilitError(
                    f"{endpoint} refused {file.name} of {manifest.repository} (HTTP {reply.status_code}). "
                    "Try again later, or install the model from a folder that holds its files."
                )
            with path.open("ab" if reply.status_code == httpx.codes.PARTIAL_CONTENT else "wb") as stream:
                for block in reply.iter_bytes(_BLOCK_BYTES):
                    stream.write(block)
                    if stream.tell() > file.size:
                        return
                    report(stream.tell())
    except OfflineModeIsEnabled:
        raise VerilitError(f"{manifest.name} cannot be downloaded while HF_HUB_OFFLINE is set. Unset it.") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise VerilitError(
            f"The download of {manifest.name} from {endpoint} failed: {str(error).rstrip('.') or 'no answer'}. "
            "Check the connection and run `verilit models get` again. It carries on where it stopped."
        ) from None


def _matches(path: Path, file: PinnedFile) -> bool:
    if path.stat().st_size != file.size:
        return False
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256
