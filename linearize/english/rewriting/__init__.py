"""Changing the main clause of a sentence that is in order, and leaving all else as it was typed."""
