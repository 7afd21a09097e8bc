"""The searches that order words, and the parser that completes their trees."""
