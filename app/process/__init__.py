"""The process model, its edits and its file format."""
