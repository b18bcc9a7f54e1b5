from checking import desk  # noqa: F401
from remote_lookups import ask, catalogue, fake  # noqa: F401
