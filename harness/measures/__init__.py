"""From a parser's output to each word's result. A kind of `Measure` is one file, listed in `measuring.py`."""
