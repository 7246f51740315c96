"""Kinds of operation that only a wrong pass has."""
