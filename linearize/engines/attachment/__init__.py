"""Completes nearly full trees for the tree engine: what they lack is predicted first, then judged with an order."""
