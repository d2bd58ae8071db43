"""The built-in parsers: linear models over hashed features, with their inner loops compiled by Numba."""
