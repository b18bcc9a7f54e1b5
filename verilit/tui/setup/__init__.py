"""The Setup page: snapshots, models and settings."""
