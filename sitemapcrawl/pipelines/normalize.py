"""The normalize pipeline: a page's hrefs become Links, each with its key and what the options make of it."""

from functools import cached_property
from typing import Any

from sitemapcrawl.component import SiteComponent
from sitemapcrawl.items import PageItem, Visit
from sitemapcrawl.records.page import Via
from sitemapcrawl.urls.resolver import LinkResolver


class NormalizePipeline(SiteComponent):
    @cached_property
    def _resolver(self) -> LinkResolver:
        return LinkResolver(self.spider.scope)

    def process_item(self, item: Any) -> Any:
        if isinstance(item, PageItem):
            self.normalize(item.visit)
        return item

    def normalize(self, visit: Visit) -> None:
        scope, outcome = self.spider.scope, visit.outcome
        visit.named = [(link, via, None) for link, via in outcome.targets]
        visit.named += [(scope.judge(url), Via.LINK, rule) for url, rule in visit.by_rule]
        content = outcome.content
        if content is None:
            return
        base = content.base or visit.task.fetch_url or visit.task.url
        links = self._resolver.links(base, content.hrefs, content.encoding)
        rule = scope.rule_for(outcome.page.url)
        if content.nofollow:
            visit.unfollowed.append((links, content.nofollow))
        elif rule and rule.follow is False:
            visit.unfollowed.append((links, f"follow = false in the rule with match = {rule.match}"))
        else:
            visit.links = links
        if content.nofollow_hrefs:
            links = self._resolver.links(base, content.nofollow_hrefs, content.encoding)
            visit.unfollowed.append((links, 'rel="nofollow"'))
        if content.media and scope.options.hreflang:
            visit.named += [(scope.judge(url), Via.ALTERNATE, None) for _, url in content.media.alternates]
