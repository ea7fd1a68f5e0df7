"""Running a source in the test's own process."""

import asyncio
import http.client
from datetime import UTC, datetime
from urllib.parse import urlsplit

from sitemapcrawl.errors import LeftOut
from sitemapcrawl.options.model import Options
from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.records.reply import Reply
from sitemapcrawl.sources.catalog import catalog_origin, check_catalog, read_catalog
from sitemapcrawl.sources.metacat import read_metacat
from sitemapcrawl.urls.scope import Scope
from sitemapcrawl.urls.site import build_site
from tests.support.runs import path_of


async def fetch(url):
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    try:
        connection.request("GET", path_of(url))
        response = connection.getresponse()
        headers = {name.title().encode(): [value.encode()] for name, value in response.getheaders()}
        return Reply(url, response.status, headers, response.read())
    except (OSError, http.client.HTTPException) as error:
        raise LeftOut(Reason.NETWORK_ERROR, repr(error)) from error
    finally:
        connection.close()


def read(into=None, **values):
    """The Pages that the options' source gives. Those before an error are left in `into`."""
    options, pages = Options(**values), [] if into is None else into
    if options.catalog:
        check_catalog(options)
    site = build_site(options, None if options.url or options.metacat else catalog_origin(options))
    source = read_metacat if options.metacat else read_catalog

    async def gather():
        async for batch in source(options, site, Scope(options, site), fetch, retry_wait=0):
            pages.extend(batch)

    asyncio.run(gather())
    return pages


def date_of(history):
    if not history:
        return None
    moment = datetime.fromtimestamp(history.lastmod, UTC).isoformat()
    return moment[:10] if history.evidence == "catalog_date" else moment[:19]


def listed(pages):
    """Each listed path, with its date."""
    return {path_of(page.url): date_of(page.history) for page in pages if not page.reason}


def reasons(pages):
    return {path_of(page.url): page.reason for page in pages if page.reason}
