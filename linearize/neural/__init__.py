"""A pretrained causal language model inside the search. Only this package needs the extra `neural`."""
