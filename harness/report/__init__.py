"""The tables, figures, HTML report and LaTeX draft that present a finished study's results."""
