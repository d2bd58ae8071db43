"""The building blocks of the tree transformations in `data/steps/`, and the code to apply and invert them."""
