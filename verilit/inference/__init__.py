"""Fetches the local language models and runs them."""
