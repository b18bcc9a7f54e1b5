"""BibTeX out: new entries, and corrections to a file that change nothing else."""
