"""What chooses a specialist's next move: rules or a language model, under one contract."""
