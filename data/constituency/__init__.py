"""Phrase-structure treebanks: reading them, and pairing their trees with dependency trees."""
