"""Authorities that can confirm a reference, one module each, behind `base.Source`."""
