"""Reads LaTeX drafts without running TeX."""
