"""Keeps to a service's rate limits."""

import re
import time
from collections.abc import Mapping
from datetime import UTC, datetime

_SLOWEST_SECONDS = 10.0


class Pace:
    """The time between requests: the documented one, until the service's headers name another."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._last = float("-inf")

    def wait(self) -> None:
        if (pause := self._last + self._seconds - time.monotonic()) > 0:
            time.sleep(pause)
        self._last = time.monotonic()

    def learn(self, headers: Mapping[str, str]) -> None:
        rate = f"{headers.get('x-rate-limit-limit')}/{headers.get('x-rate-limit-interval')}"
        if found := re.fullmatch(r"([1-9][0-9]{0,8})/([0-9]{1,6})s", rate):
            self._seconds = min(int(found[2]) / int(found[1]), _SLOWEST_SECONDS)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that the service asks to be left alone for."""
    from email.utils import parsedate_to_datetime

    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
