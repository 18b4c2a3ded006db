"""Saving food before it spoils, and the night's pull from the freezer. `engine/freezer/` works out the amounts."""
