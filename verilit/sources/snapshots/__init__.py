"""Snapshots as authorities."""
