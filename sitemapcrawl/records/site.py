"""Where a site is crawled, and where it is published."""

from msgspec import Struct


class Site(Struct, frozen=True):
    origin: str  # scheme, host and port, with no slash after them
    root: str  # the origin, or the folder that limits the crawl; ends in a slash
    entry_root: str  # takes the place of `root` in each entry; ends in a slash
    location_base: str  # where the files will be served; ends in a slash
    aliases: tuple[str, ...] = ()  # other origins whose links mean this one

    def published(self, url: str) -> str:
        """The address under which one of the site's own URLs is published. Others stay as they are."""
        if self.entry_root != self.root and url.startswith(self.root):
            return self.entry_root + url[len(self.root) :]
        return url
