"""Types and text rules that every other layer shares."""
