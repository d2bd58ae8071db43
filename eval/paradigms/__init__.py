"""Comparing constituency and dependency trees of the same sentences, after Alzetta et al. (2025)."""
