"""The one route of every command and call: read a block, prepare, search, conclude, finish, write.

`run.py` takes blocks of sentences through a `Job`. `prepare.py` readies a sentence, `engines.py` chooses its engine,
and `scorers.py` hands that its scorers. The jobs themselves are in `linearize.jobs`.
"""
