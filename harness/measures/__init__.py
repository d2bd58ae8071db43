"""Scoring parsers' outputs word by word, in their own scheme and after conversion to other schemes.

To add a measure, subclass `Measure` and list the class in `MEASURES` in measuring.py.
"""
