"""Authorities' records as `Work`s, one module a format. Dumps and live replies are read by the same code."""
