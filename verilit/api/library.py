"""Keeping the library."""

from verilit.api.references import References


class Library(References):
    pass
