"""Scrapy settings. docs/settings.md describes those that users may want to change."""

import sys

from sitemapcrawl import __version__

BOT_NAME = "sitemapcrawl"
SPIDER_MODULES = ["sitemapcrawl.spiders"]
USER_AGENT = f"Mozilla/5.0 (compatible; sitemapcrawl/{__version__}; sitemap bot)"

TWISTED_REACTOR_ENABLED = False
ASYNCIO_EVENT_LOOP = None if sys.platform == "win32" else "uvloop.Loop"

DOWNLOADER = "sitemapcrawl.downloader.PacedDownloader"
SCHEDULER = "sitemapcrawl.scheduler.StoreScheduler"
FEED_EXPORTERS = {"sitemap": "sitemapcrawl.exporters.SitemapItemExporter"}
FEED_MODE = "append"  # what -o means; Scrapy warns while this is unset
DOWNLOAD_HANDLERS = {
    **dict.fromkeys(("http", "https"), "sitemapcrawl.handlers.http.HttpDownloadHandler"),
    **dict.fromkeys(("data", "file", "ftp", "ftps", "s3")),
}

# The _BASE lists are replaced, so that a user's own lists add to ours. Scrapy would also import each
# component that is merely switched off. Redirects and retries are outcomes in the store, and cookies,
# compression and proxies are the download handler's job.
ITEM_PIPELINES_BASE = {
    "sitemapcrawl.pipelines.normalize.NormalizePipeline": 100,
    "sitemapcrawl.pipelines.dedupe.DedupePipeline": 900,
}
DOWNLOADER_MIDDLEWARES_BASE = {
    "sitemapcrawl.middlewares.admission.AdmissionMiddleware": 50,
    "sitemapcrawl.middlewares.robots.RobotsMiddleware": 100,
    "sitemapcrawl.middlewares.credentials.CredentialsMiddleware": 800,
}
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}
EXTENSIONS_BASE = {
    "scrapy.extensions.closespider.CloseSpider": 0,
    "scrapy.extensions.feedexport.FeedExporter": 0,
    "scrapy.extensions.memusage.MemoryUsage": 0,
    "sitemapcrawl.extensions.console.Console": 0,
    "sitemapcrawl.extensions.rescue.Rescue": 0,
}
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
WARN_ON_GENERATOR_RETURN_VALUE = False

ROBOTSTXT_OBEY = True
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_TIMEOUT = 60
DOWNLOAD_MAXSIZE = 32 * 1024 * 1024  # after decompression
REDIRECT_MAX_TIMES = 10
RETRY_TIMES = 2

SITEMAP_RETRY_WAIT = 1.0
SITEMAP_LEASE = 15.0
SITEMAP_STORE_PATIENCE = 300.0
SITEMAP_SITE_PATIENCE = 900.0
SITEMAP_PROGRESS_INTERVAL = 10.0

LOG_LEVEL = "INFO"
LOG_LEVELS = dict.fromkeys(
    ("scrapy", "scrapy-playwright"), "WARNING"
)  # the spider lifts this where the user sets LOG_LEVEL
LOG_VERSIONS: list[str] = []
