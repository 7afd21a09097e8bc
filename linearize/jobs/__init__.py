"""What the pipeline can do with a sentence: order, sample, complete, score or correct it."""
