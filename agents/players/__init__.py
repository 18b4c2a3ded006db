"""RestBench players. Each is a module with `strategy(observation, day)`, which gives that day's actions."""
