"""Results out: terminal text and JSON."""
