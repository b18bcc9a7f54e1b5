from remote_lookups import ask, catalogue, fake  # noqa: F401
