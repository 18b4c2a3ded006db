"""Sending and receiving orders, and the credits that follow."""
