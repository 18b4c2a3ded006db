"""Writes to the records of the house."""
