"""The journal, which is the truth about history, and the index, which is a cache."""
