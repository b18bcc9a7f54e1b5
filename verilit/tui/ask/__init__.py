"""The Ask page: a question, its evidence and where to look next."""
