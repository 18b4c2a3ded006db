"""What people and tills can do: import files, undo them, match names and post tickets."""
