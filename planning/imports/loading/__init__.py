"""From typed rows to the catalogue and the ledger, through their services."""
