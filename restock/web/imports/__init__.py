"""Loading a restaurant's own files."""
