"""All that the code knows of English. `words.py` has the lists, and `learnt.py` the rules of grammar."""
