"""Writing orders, from their approval to the last credit."""
