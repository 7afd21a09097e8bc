"""The engine for full trees, which orders each head with its dependents separately from the rest."""
