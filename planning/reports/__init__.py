"""What the ledger and the orders add up to. Nothing here writes."""
