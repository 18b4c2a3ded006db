"""The count sheet: figures that have been typed, and the counts that they become in the ledger."""
