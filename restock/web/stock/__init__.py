"""Stock, counting, waste and transfers."""
