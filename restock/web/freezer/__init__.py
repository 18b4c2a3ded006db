"""The freezer's pages, and its parts of Today."""
