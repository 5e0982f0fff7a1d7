"""Cards written in Markdown notes."""
