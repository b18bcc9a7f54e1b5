"""Answers questions from the library, or says why it cannot."""
