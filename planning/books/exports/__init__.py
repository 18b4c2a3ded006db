"""Bills as files for an accounts package. docs/bookkeeping.md gives the layouts and their limits."""
