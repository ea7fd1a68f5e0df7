"""The summary as a terminal shows it, and the wording that the report shares with it."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from sitemapcrawl.records.reasons import Reason
from sitemapcrawl.records.summary import BrokenLink, Summary
from sitemapcrawl.urls.normalize import origin_of

# Control characters, those that end a line or turn the text around, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line that a terminal shows and does not obey: an escape character becomes `\\x1b`."""
    return text if text.isprintable() else _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def printable_lines(text: str) -> str:
    """Like `printable`, for a message of our own that may have several lines."""
    return "\n".join(map(printable, text.split("\n")))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(seconds: float) -> str:
    if seconds < 59.95:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def meaning(reason: str) -> str:
    try:
        return Reason(reason).meaning
    except ValueError:  # stored by a later version
        return ""


def changes_text(summary: Summary) -> str:
    if not (summary.added or summary.changed or summary.removed):
        return "none"
    text = f"{summary.added:,} added, {summary.changed:,} changed, {summary.removed:,} removed"
    return f"{text} ({_counts(summary.removed_by_reason)})" if summary.removed else text


def short_url(url: str, site: str, longest: int = 100) -> str:
    """Without the site's origin, and cut where it is long."""
    origin = origin_of(site)
    path = url[len(origin) :] if url.startswith(origin + "/") else url
    return path if len(path) <= longest else path[: longest - 3] + "..."


def files_text(summary: Summary) -> str:
    index, *entries = summary.files
    text = f"{summary.output.rstrip('/')}/{index} and "
    text += entries[0] if len(entries) == 1 else f"{len(entries):,} files of entries"
    if not summary.rewritten:
        return f"{text} (unchanged)"
    return (
        text
        if len(summary.rewritten) >= len(summary.files)
        else f"{text} ({len(summary.rewritten):,} rewritten)"
    )


def summary_text(summary: Summary) -> str:
    """Paragraphs with no final line break. The last one says what to do next."""
    paragraphs = ["\n".join(map(printable, _figures(summary)))] if summary.listed or summary.left_out else []
    paragraphs += [f"Note: {printable_lines(notice)}" for notice in summary.notices]
    if not summary.published:
        paragraphs.append(f"No sitemap was published. {printable_lines(summary.error)}")
    elif summary.sitemap_url:
        paragraphs.append(f"The line for robots.txt:\nSitemap: {printable(summary.sitemap_url)}")
    return "\n\n".join(paragraphs)


def _figures(summary: Summary) -> Iterator[str]:
    verb = "Published the sitemap of" if summary.published else "Read"
    yield f"{verb} {summary.site} in {duration(summary.seconds)}"
    yield ""
    listed = f"{summary.listed:,}"
    if summary.kept_after_error:
        listed += f" ({summary.kept_after_error:,} failed this time, and kept for now)"
    yield labelled("Listed" if summary.published else "To list", listed)
    yield labelled("Left out", f"{sum(summary.left_out.values()):,}")
    count_width = len(f"{max(summary.left_out.values(), default=0):,}")
    name_width = max(map(len, summary.left_out), default=0)
    for reason, count in summary.left_out.items():
        yield labelled("", f"  {count:>{count_width},}  {reason:<{name_width}}  {meaning(reason)}")
    yield labelled("Broken links", f"{summary.broken_links:,}")
    for link in summary.broken_examples:
        yield labelled("", f"  {_broken(link, summary.site)}")
    if summary.problems:
        yield labelled("Problems", _counts(summary.problems))
    if not summary.first:
        yield labelled("Changes" if summary.published else "Held back", changes_text(summary))
    if summary.published and summary.files:
        yield labelled("Files", files_text(summary))
    if summary.report:
        yield labelled("Report", str(PurePath(summary.report, "index.html")))


def labelled(label: str, value: str) -> str:
    return f"  {label:<14}{value}"


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def _broken(link: BrokenLink, site: str) -> str:
    others = f" and {plural(link.pages - 1, 'other page')}" if link.pages > 1 else ""
    return f"{short_url(link.url, site)} ({link.fault}) on {short_url(link.found_on[0], site)}{others}"
