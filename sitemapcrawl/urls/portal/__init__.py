"""Portal URLs, which carry navigation state. An ordinary site loads only these tests."""

import re

WEBSPHERE = re.compile(r"/(?:!|%21)ut/p/")
LIFERAY = re.compile(r"[?&](?:p_p_[a-z_]+|p_r_p_[^=&]+|p_l_id|p_l_back_url|p_auth)=")
# Other sites have folders like /__assets too. Pluto's have a portlet's number or id, or lie under /portal.
PLUTO = re.compile(
    r"(?:/portal(?:/[^?]*)?/__KIND|/__KIND(?:\d+(?:[;/?]|$)|[^/?]*(?:;\d|0x[12])))".replace(
        "KIND", "(?:pd|pm|ws|rp|sp|ac|aa|pa|av|rs|ri|cl|rv)"
    )
)
UPORTAL = re.compile(r"\.uP(?:$|[?;])|[?&](?:pC[tms]=|pP_)")

# Substring tests are several times quicker than the patterns.
_SYSTEMS = (
    ("ut/p/", WEBSPHERE),
    ("p_", LIFERAY),
    ("/__", PLUTO),
    (".uP", UPORTAL),
    ("pC", UPORTAL),
    ("pP_", UPORTAL),
)


def looks_like_portal(url: str) -> bool:
    for hint, pattern in _SYSTEMS:  # noqa: SIM110 - any() costs a generator for each link
        if hint in url and pattern.search(url):
            return True
    return False
