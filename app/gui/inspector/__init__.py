"""Views of the value at a port."""
