"""Loading a restaurant's own files: read, map, preview, commit, undo."""
