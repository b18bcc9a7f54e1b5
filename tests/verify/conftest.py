from checking import desk  # noqa: F401
from remote_lookups import fake  # noqa: F401
