"""What an assessment decides to look at, and the contracts that its results must meet."""
