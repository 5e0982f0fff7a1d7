"""What a formula means: read it into a tree, evaluate it, and compare it with another."""
