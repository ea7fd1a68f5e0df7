"""The sitemap format: writing, reading and validating it."""
