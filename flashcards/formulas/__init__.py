"""LaTeX and typed maths: parse, typeset, compare and drill."""
