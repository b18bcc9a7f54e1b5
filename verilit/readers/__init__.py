"""Files in, core types out."""
