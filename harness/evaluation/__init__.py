"""`harness eval` beyond one score: comparing output files, analysing their errors, and writing a page."""
