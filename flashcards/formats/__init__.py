"""Text in, cards and problems out."""
