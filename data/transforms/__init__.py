"""What the steps in `data/steps/` are made of, and how they are taken and undone."""
