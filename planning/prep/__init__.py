"""The prep list as the kitchen reads it, and recipes scaled to it. `engine/prep/` chooses the amounts."""
