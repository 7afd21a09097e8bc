"""Telegraphic English, such as `me want go park`: what may be added to it, and which sentences may come of it."""
