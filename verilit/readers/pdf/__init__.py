"""Reads PDFs: `draft` for a manuscript's references and citations, `paper` for a paper of the library."""
