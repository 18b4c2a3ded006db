"""RestBench as a service: a Django project of its own, so that it never touches a restaurant's data."""
