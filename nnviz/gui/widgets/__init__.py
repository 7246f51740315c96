"""Widgets that draw what they are given, and know nothing of lessons or training."""
