"""Parameter forms, generated from the operators."""
