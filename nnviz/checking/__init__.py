"""Judges a learner’s own matrices, and names the mistake that gives them."""
