"""Auditing a treebank: hard relations and likely annotation errors. docs/audit-method.md has the method."""
