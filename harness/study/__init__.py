"""The description of a study: its settings, its TOML file, its treebanks and its hyperparameter searches."""
