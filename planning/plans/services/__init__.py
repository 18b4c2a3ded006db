"""What people do with plans: ask for one, steer it, decide on it and send its orders."""
