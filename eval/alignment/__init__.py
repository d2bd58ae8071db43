"""Aligning a parser's words with the gold words, where the parser did its own tokenisation or made faults."""
