"""The JSON API: a till posts sales, and scripts read plans and stock."""
