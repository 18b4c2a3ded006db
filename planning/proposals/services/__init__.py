"""Making, deciding and closing proposals, and granting standing approvals."""
