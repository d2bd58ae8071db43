"""Turning treebanks into the files that jobs read: splits in each scheme, POS tags, vectors and encodings."""
