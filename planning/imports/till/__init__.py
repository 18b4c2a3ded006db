"""A till's lines, kept by business day under the till's own names, and the facts that follow from them."""
