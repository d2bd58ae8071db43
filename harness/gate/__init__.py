"""The score gate, which reruns a baseline's study and fails if a score has dropped."""
