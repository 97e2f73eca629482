"""The editor: the only code that imports Qt."""
