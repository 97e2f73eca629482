"""What `import portwire` gives: operators as functions, and values as pandas and scikit-learn."""
