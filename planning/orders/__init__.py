"""Purchase orders, commitments, receipts and credits."""
