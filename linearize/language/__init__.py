"""What a model knows of words, apart from its engines: tag counts, word classes and n-gram models."""
