#!/usr/bin/env python3
"""The same command line as `restock`."""

from restock.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
