"""The Django apps: the only code that writes business data."""
