"""Name a tree from one leaf."""
