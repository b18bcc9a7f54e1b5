"""Dialogs. Each is dismissed with the answer, or with None on Escape."""
