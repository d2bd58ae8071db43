"""What in one treebank is hard to parse, and what is probably wrong. docs/method.md gives the method."""
