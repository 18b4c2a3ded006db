"""RestBench: thirty days of running a restaurant. It shares no code with the planner that it tests.

The arithmetic is in binary floats, and random numbers are drawn one at a time in a fixed order, because the same
seed must give the games that the original server gave.
"""
