"""From the bytes of a document to its figures. Nothing here needs Django or a restaurant."""
