"""The canvas, drawn with NodeGraphQt as a view of the process model."""
