"""The Trust page: the self-audit, and calibration to the user's judgements."""
