"""The engine, as tools that read one frozen case and write nothing."""
