"""verilit examining itself on the user's library, and fitting its thresholds to their judgements."""
