"""Large downloads that go on where they broke off."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from verilit.core.progress import OnProgress, Progress
from verilit.sources.remote.network import Network, NoAnswer, Unreachable, is_web_page

if TYPE_CHECKING:
    import httpx

BOT_CHECK = "answered with a web page instead of the file, probably a check for robots or a login"

_ATTEMPTS = 3
_CONTENT_RANGE = re.compile(r"bytes (\d{1,15})-\d+/(\d{1,15})")


def download(network: Network, url: str, target: Path, task: str, on_progress: OnProgress) -> None:
    """`target` appears only when it is whole. Raises `NoAnswer`, and keeps what has arrived."""
    partial = _Partial(target, url)
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            _receive(network, url, partial, task, on_progress)
            break
        except NoAnswer as failure:
            if isinstance(failure, Unreachable) or attempt == _ATTEMPTS:
                raise
    partial.path.replace(target)
    partial.forget()


class _Partial:
    """The bytes so far, and beside them which version of which file they are of."""

    def __init__(self, target: Path, url: str) -> None:
        self.path = target.with_name(f"{target.name}.part")
        self._note = target.with_name(f"{target.name}.part.version")
        self._url = url

    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def resuming_headers(self) -> dict[str, str]:
        note = self._note.read_text("utf-8", "replace") if self._note.exists() else ""
        url, _, version = note.partition("\n")
        if url != self._url or not version or not version.isascii() or not self.size():
            return {}
        return {"Range": f"bytes={self.size()}-", "If-Range": version}

    def restart(self, response: "httpx.Response") -> None:
        tag = response.headers.get("etag", "")
        version = tag if tag.startswith('"') else response.headers.get("last-modified", "")  # weak tags cannot resume
        self.path.write_bytes(b"")
        self._note.write_text(f"{self._url}\n{version}", "utf-8")

    def forget(self) -> None:
        self.path.unlink(missing_ok=True)
        self._note.unlink(missing_ok=True)


def _receive(network: Network, url: str, partial: _Partial, task: str, on_progress: OnProgress) -> None:
    headers = {"Accept-Encoding": "identity", **partial.resuming_headers()}
    with network.stream("GET", url, headers, follow_redirects=True) as response:
        total = _begin(response, partial)
        done = partial.size()
        with partial.path.open("ab") as file:
            for chunk in response.iter_raw():
                if not done and is_web_page(chunk):
                    raise Unreachable(BOT_CHECK)
                done += file.write(chunk)
                on_progress(Progress(task, done, total, "bytes"))
    if not done or (total is not None and done != total):
        raise NoAnswer("sent a file that was cut off")


def _begin(response: "httpx.Response", partial: _Partial) -> int | None:
    """Makes the partial file fit the reply. Returns the whole file's size, where known."""
    status = response.status_code
    if status in (206, 416):
        found = _CONTENT_RANGE.fullmatch(response.headers.get("content-range", ""))
        if status == 206 and found and int(found[1]) == partial.size():
            return int(found[2])
        partial.forget()
        raise NoAnswer("could not resume the download")
    if status >= 500:
        raise NoAnswer(f"had an error of its own (HTTP {status})")
    if status != 200:
        raise Unreachable(f"did not hand over the file (HTTP {status})")
    if "html" in response.headers.get("content-type", ""):
        raise Unreachable(BOT_CHECK)
    partial.restart(response)
    length = response.headers.get("content-length", "")
    return int(length) if length.isdecimal() else None
