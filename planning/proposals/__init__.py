"""Costed changes that wait for a manager, and standing approvals."""
