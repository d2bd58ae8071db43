"""Significance tests, confidence intervals and pooling. These work on numbers, and never on trees."""
