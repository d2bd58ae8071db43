"""What in one treebank is hard to parse, and what is probably wrong. docs/audit.md gives the method."""
