"""Crawl a site and publish its XML sitemaps."""

__version__ = "0.1.0"
