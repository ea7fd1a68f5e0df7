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
ITEM_PIPELINES = {
    "sitemapcrawl.pipelines.normalize.NormalizePipeline": 100,
    "sitemapcrawl.pipelines.dedupe.DedupePipeline": 900,
}
FEED_EXPORTERS = {"sitemap": "sitemapcrawl.exporters.SitemapItemExporter"}

DOWNLOAD_HANDLERS = {
    **dict.fromkeys(("http", "https"), "sitemapcrawl.handlers.http.HttpDownloadHandler"),
    **dict.fromkeys(("data", "file", "ftp", "ftps", "s3")),
}
# Redirects and retries are outcomes in the store. Cookies, compression and proxies are the handler's job.
DOWNLOADER_MIDDLEWARES = {
    **dict.fromkeys(
        f"scrapy.downloadermiddlewares.{name}"
        for name in (
            "cookies.CookiesMiddleware",
            "defaultheaders.DefaultHeadersMiddleware",
            "downloadtimeout.DownloadTimeoutMiddleware",
            "httpauth.HttpAuthMiddleware",
            "httpcompression.HttpCompressionMiddleware",
            "httpproxy.HttpProxyMiddleware",
            "jsonvalidation.JsonValidationMiddleware",
            "offsite.OffsiteMiddleware",
            "redirect.MetaRefreshMiddleware",
            "redirect.RedirectMiddleware",
            "retry.RetryMiddleware",
            "robotstxt.RobotsTxtMiddleware",
            "uriuserinfo.UriUserInfoMiddleware",
            "useragent.UserAgentMiddleware",
        )
    ),
    "sitemapcrawl.middlewares.admission.AdmissionMiddleware": 50,
    "sitemapcrawl.middlewares.robots.RobotsMiddleware": 100,
    "sitemapcrawl.middlewares.credentials.CredentialsMiddleware": 800,
}
SPIDER_MIDDLEWARES = dict.fromkeys(
    f"scrapy.spidermiddlewares.{name}"
    for name in (
        "depth.DepthMiddleware",
        "httperror.HttpErrorMiddleware",
        "metacopy.MetaCopyDetectionMiddleware",
        "referer.RefererMiddleware",
        "start.StartSpiderMiddleware",
        "stickymeta.StickyMetaParamsMiddleware",
        "urllength.UrlLengthMiddleware",
    )
)
EXTENSIONS = {
    **dict.fromkeys(
        f"scrapy.extensions.{name}"
        for name in (
            "corestats.CoreStats",
            "logstats.LogStats",
            "remote_control.RemoteControl",
            "spiderstate.SpiderState",
            "telnet.TelnetConsole",
        )
    ),
    "sitemapcrawl.extensions.console.Console": 0,
}
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
DOWNLOADER_STATS = False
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
LOG_LEVELS = {"scrapy": "WARNING"}  # the spider lifts this where the user sets LOG_LEVEL
LOG_VERSIONS: list[str] = []
