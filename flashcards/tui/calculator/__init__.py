"""The calculator: beside a card, on a screen of its own, and as drills."""
