"""Checking claims."""

from verilit.api.library import Library


class Claims(Library):
    pass
