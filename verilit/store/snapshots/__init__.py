"""Snapshots on disk: one read-only SQLite file each, listed in the catalogue."""
