"""The Review page: a draft, its verdicts and what to do about them."""
