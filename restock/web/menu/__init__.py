"""Dishes, preps and ingredients, and the checklist that leads to a first order."""
