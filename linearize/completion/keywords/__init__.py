"""Completing a bag of content words to a sentence."""
