"""A small pointer network that is conditioned on the bag and runs in 8-bit integers."""
