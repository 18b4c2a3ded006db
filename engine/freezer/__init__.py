"""What to take out of the freezer tonight, and what can be done with stock that would pass its date unused."""
