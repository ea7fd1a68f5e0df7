"""One worker's watch for crawler traps and soft 404s."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sitemapcrawl.options.model import Options
from sitemapcrawl.records.page import Link, Page, Task
from sitemapcrawl.records.reply import Fetch
from sitemapcrawl.store.base import Claim, Store

if TYPE_CHECKING:
    from sitemapcrawl.urls.scope import Scope


class TrapWatch:
    def __init__(self, options: Options, scope: "Scope") -> None:
        self._scope = scope

    async def prepare(self, fetch: Fetch) -> None:
        return

    def observe(self, task: Task, page: Page, text: str | None, links: Sequence[Link]) -> Sequence[Link]:
        return links

    def sync(self, store: Store, run: int, claims: Sequence[Claim]) -> None:
        return

    def verdict(self, task: Task) -> str:
        return ""
