"""The outside of ReStock: settings, servers, the command line and the pages."""
