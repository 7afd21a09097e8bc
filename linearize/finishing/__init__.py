"""Post-processing that turns ordered words into readable text: inflection and detokenization."""
