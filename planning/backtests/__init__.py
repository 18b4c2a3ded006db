"""Replays of a branch's own sales, with ReStock buying and with par levels."""
