"""Checks references against real records. The Python API is `verilit.workspace`."""

__version__ = "0.1.0"
