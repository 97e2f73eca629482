"""Icons, the style sheet and the schema of process files."""
