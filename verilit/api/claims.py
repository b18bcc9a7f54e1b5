"""Checking claims."""

from collections.abc import Callable, Sequence

from verilit.api.home import AnyPath
from verilit.api.library import Library
from verilit.core.claims import CheckedClaim, ClaimReview, Preparation, Weighing
from verilit.core.draft import Draft
from verilit.core.errors import VerilitError
from verilit.core.progress import OnProgress, ignore_progress
from verilit.core.verdicts import Review


class Claims(Library):
    def check_claims(
        self,
        review: Review,
        *,
        on_progress: OnProgress = ignore_progress,
        on_claim: Callable[[int, CheckedClaim], None] | None = None,
    ) -> ClaimReview:
        """Judges each citation of a checked draft against the work that it cites.

        `on_claim` hears of each verdict, with the citation's place in `review.citations`, as soon as it is final.
        """
        return ClaimReview(skipped="Claim checking is not built yet.")

    def weigh(self, sentence: str, *, on_progress: OnProgress = ignore_progress) -> Weighing:
        """Weighs one sentence against the whole library."""
        raise VerilitError("Claim checking is not built yet.")

    def prepare(
        self,
        draft: AnyPath | Draft,
        *,
        bibliographies: Sequence[AnyPath] = (),
        on_progress: OnProgress = ignore_progress,
    ) -> Preparation:
        """While online, fetches all that checking this draft offline will need."""
        raise VerilitError("Claim checking is not built yet.")
