"""What a URL is: its spelling, its key, and whether it belongs to the crawl."""
