"""A tagger, a parser and a labeller, which complete the tree of an order."""
