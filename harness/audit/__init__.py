"""Auditing a treebank: hard relations and likely annotation errors. docs/method.md gives the method."""
