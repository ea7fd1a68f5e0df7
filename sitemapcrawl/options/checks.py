"""What a type cannot say about an option's value."""

import re
from pathlib import Path

from sitemapcrawl.errors import OptionError
from sitemapcrawl.options.model import Options
from sitemapcrawl.urls.site import typed_url

PORTAL_WORDS = ("min", "max", "off")
_USERINFO = re.compile(r"^(?:[a-z]+://)?[^/?#]*@", re.IGNORECASE)


def check_options(options: Options) -> None:
    for name in ("url", "metacat", "indexnow_url"):
        if value := getattr(options, name):
            _check_url(name, value)
    for name in ("location_base", "entry_base", "portal_base"):
        if value := getattr(options, name):
            _check_base(name, value)
    patterns = {"allow": options.allow, "deny": options.deny, "rules": [rule.match for rule in options.rules]}
    for name, expressions in patterns.items():
        for expression in expressions:
            _check_pattern(name, expression)
    _check_folders(options)
    if not re.fullmatch(r"\w[\w.-]*\.xml", options.index_name, re.ASCII) or re.fullmatch(
        r"sitemap\d+\.xml", options.index_name, re.IGNORECASE
    ):
        raise OptionError(
            f"Option index_name: {options.index_name!r} will not do. Give a plain file name that ends in "
            ".xml and is not one of the numbered files, such as sitemap_index.xml."
        )
    if options.indexnow_key and not re.fullmatch(r"[a-zA-Z0-9-]{8,128}", options.indexnow_key):
        raise OptionError("Option indexnow_key: a key is 8 to 128 letters, digits and dashes.")
    if options.seeds and not options.url:
        raise OptionError("Option seeds: they add to a crawl, so give url too.")
    if options.portal not in PORTAL_WORDS:
        from sitemapcrawl.urls.portal.reducer import Portal

        Portal(options.portal)
    if options.every:
        from sitemapcrawl.policy.schedule import parse_every

        parse_every(options.every)


def _check_url(name: str, value: str) -> None:
    if _USERINFO.match(value):
        raise OptionError(
            f"Option {name}: a password in a URL would end up in logs. Set HTTPAUTH_USER and HTTPAUTH_PASS "
            "instead; see docs/staging.md."
        )
    try:
        typed_url(value)
    except ValueError as error:
        cause = "it is not a valid URL" if str(error) == "Invalid URL" else error
        raise OptionError(f"Option {name}: {value!r} will not do: {cause}.") from None


def _check_base(name: str, value: str) -> None:
    if not re.fullmatch(r"(?:https?://|/(?!/))[^?#]*", value, re.IGNORECASE):
        raise OptionError(
            f"Option {name}: {value!r} will not do. Give a full URL (https://example.com/folder) or an "
            "absolute path (/folder), with no query."
        )
    if not value.startswith("/"):
        _check_url(name, value)


def _check_pattern(name: str, expression: str) -> None:
    try:
        re.compile(expression)
    except (re.error, OverflowError) as error:
        raise OptionError(f"Option {name}: {expression!r} is not a regular expression: {error}.") from None


def _check_folders(options: Options) -> None:
    for name in ("output", "state", "report"):
        if not getattr(options, name):
            raise OptionError(f"Option {name}: it is empty. Name a folder.")
    if "://" in options.output and not options.output.startswith("s3://"):
        raise OptionError(f"Option output: {options.output!r} is not a folder, s3://bucket/prefix or -.")
    if options.output == "-" or options.output.startswith("s3://"):
        return
    for name in ("report", "state"):
        folder = getattr(options, name)
        if Path(folder).resolve().is_relative_to(Path(options.output).resolve()):
            raise OptionError(
                f"Option {name}: {folder} lies inside the output folder, where a web server would show the "
                f"private URLs that it names. Set {name} to a folder outside {options.output}."
            )
