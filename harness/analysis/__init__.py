"""From a study's record to its findings and their tables. Each `Analysis` is listed in `findings.py`."""
