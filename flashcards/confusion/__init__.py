"""The confusion matrix: its metrics, worked examples and formulas."""
