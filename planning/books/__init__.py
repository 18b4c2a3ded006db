"""The month end: cost of goods, the register of invoices, closed months, and bills for an accounts package."""
