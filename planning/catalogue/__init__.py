"""Ingredients, dishes, recipes, suppliers and offers, which all branches share."""
