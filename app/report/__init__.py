"""Values, processes and whole runs as HTML and SVG, without Qt."""
