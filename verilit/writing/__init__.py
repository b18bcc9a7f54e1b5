"""The language model's jobs, and the gate that all its words must pass."""
