"""The site: a module for each page, and the shell that they share."""
