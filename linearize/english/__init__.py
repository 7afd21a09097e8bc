"""All that the code knows of English. `words.py` has the lists, and `clauses.py` the rules of grammar."""
