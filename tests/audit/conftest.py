from audit_library import _audited_home, library  # noqa: F401
