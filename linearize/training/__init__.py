"""Training a model from a treebank and text."""
