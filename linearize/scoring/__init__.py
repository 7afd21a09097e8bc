"""Scoring of orders: linear models, their feature templates, and the scorers that add to them."""
