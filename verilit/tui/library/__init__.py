"""The Library page: the papers held, and the files that could not be read."""
