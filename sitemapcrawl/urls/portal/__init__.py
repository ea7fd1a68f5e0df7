"""Portal URLs, which carry navigation state. Only this cheap test is loaded for ordinary sites."""

import re

_MARKS = re.compile(
    r"/(?:!|%21)ut/p/"  # WebSphere, HCL
    r"|[?&](?:p_p_(?:id|lifecycle)|p_l_id|p_l_back_url)="  # Liferay
    r"|/__(?:pd|pm|ws|rp|sp|ac|aa|pa|av|rs|ri|cl|rv)[^/]*\d"  # Pluto
    r"|\.uP(?:$|[?;])"  # uPortal
)


def looks_like_portal(url: str) -> bool:
    return ("ut/p/" in url or "p_" in url or "/__" in url or ".uP" in url) and bool(_MARKS.search(url))
