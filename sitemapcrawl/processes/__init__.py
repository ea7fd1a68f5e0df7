"""Running a crawl in this process, or in child processes."""
