"""From ordered words to text that people can read: inflection and detokenization."""
