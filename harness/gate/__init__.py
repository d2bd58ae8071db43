"""The score gate, which reruns a baseline's study and fails if a score has dropped.

A baseline is a JSON file that holds a study (an experiment's settings) and the scores that it gave.
"""
