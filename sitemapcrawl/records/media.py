"""A page's facts for the sitemap extensions."""

from msgspec import Struct


class Media(Struct, array_like=True, omit_defaults=True, gc=False):
    alternates: list[tuple[str, str]] = []  # (hreflang code, absolute URL)
