"""The demo's buttons and the first-login tour."""
