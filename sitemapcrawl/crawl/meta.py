"""The keys of Request.meta that this project's components share."""

CLAIM = "sitemap_claim"  # the store's Claim that the request serves
PAGE_ONLY = "sitemap_page_only"  # read the body only where it is a page
BODY_LIMIT = "download_maxsize"
TRUNCATE = "sitemap_truncate"  # a body past the limit is cut, not refused
ELSEWHERE = "sitemap_elsewhere"  # asked for on purpose, whatever its origin
IGNORE_ROBOTS = "dont_obey_robotstxt"
