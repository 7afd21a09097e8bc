"""Completing an English tree of content words by the rules of grammar."""
