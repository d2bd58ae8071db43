"""The sections of report.html, each with its answer and its figures. `page.py` puts them in order."""
