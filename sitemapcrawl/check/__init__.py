"""Validating a whole sitemap: an index and its files, on disk or on the web."""
