"""The tools that only read."""
