"""Facts, and the stock and sales that are derived from them."""
