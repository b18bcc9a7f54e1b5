"""Asking the library."""

from verilit.api.library import Library


class Search(Library):
    pass
