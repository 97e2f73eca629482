"""Port types and the immutable values that travel on wires."""
