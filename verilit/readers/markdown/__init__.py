"""Reads Markdown, Quarto and R Markdown drafts."""
