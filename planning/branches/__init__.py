"""Branches, roles, revisions, the audit trail and the queue of changes to assess."""
