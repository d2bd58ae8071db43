"""The schemes among which `--design` chooses."""

CANDIDATES = (
    "ud",
    "ud+heads",
    "ud+case",
    "ud+mark",
    "ud+cop",
    "ud+conj",
    "ud+case+mark",
    "ud+cop+conj",
    "ud+mark+cop+conj",
    "ud+case+cop+conj",
    "ud+case+mark+cop+conj",
    "ud+case+mark+aux+cop",
)
"""They all convert back exactly. Of two that score alike on dev, the earlier is chosen."""
