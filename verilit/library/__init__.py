"""Brings papers into the library."""
