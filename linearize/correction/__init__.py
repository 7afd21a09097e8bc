"""Finding the moves that mend a sentence's order, and judging them by their kind."""
