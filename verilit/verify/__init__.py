"""Compares references with what the sources hold, and gives verdicts."""
