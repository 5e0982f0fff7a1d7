"""Anki packages, read and written without Anki."""
