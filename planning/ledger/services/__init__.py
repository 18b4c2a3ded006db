"""Recording facts. Each service takes an idempotency `key`: repeating a request records nothing new."""
