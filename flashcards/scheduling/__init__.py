"""When a card comes back. Pure functions: time is always passed in."""
