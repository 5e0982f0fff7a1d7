"""Import and export: Anki packages, tables, and notes from elsewhere."""
