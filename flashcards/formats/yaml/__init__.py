"""Decks written in YAML."""
