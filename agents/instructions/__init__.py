"""Reading what a manager types. A model may choose an instruction's kind; every value is parsed from the words."""
