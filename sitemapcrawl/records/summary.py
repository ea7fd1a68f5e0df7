"""A run's result: `summary.json`, what the store keeps of the last run, and what `generate()` returns."""

from msgspec import Struct


class BrokenLink(Struct):
    url: str
    reason: str
    status: int  # 0 where no reply came
    pages: int  # how many pages link to it
    found_on: list[str]  # the first few of them

    @property
    def fault(self) -> str:
        return str(self.status) if self.status >= 400 else self.reason


class Summary(Struct, kw_only=True):
    """docs/report.md describes each field. `format` goes up only when one changes its meaning or goes."""

    format: int = 1
    published: bool
    error: str = ""  # why nothing was published, and what to do
    site: str

    run: int = 0  # 0 where the run failed before any page
    run_name: str = ""
    started: str = ""
    finished: str = ""
    seconds: float = 0.0

    met: int = 0  # `listed` plus all of `left_out`
    listed: int = 0  # in a refused run, those that it would have listed
    left_out: dict[str, int] = {}
    kept_after_error: int = 0
    broken_links: int = 0
    broken_examples: list[BrokenLink] = []
    problems: dict[str, int] = {}

    first: bool = False
    added: int = 0
    changed: int = 0
    removed: int = 0
    removed_by_reason: dict[str, int] = {}

    notices: list[str] = []
    output: str = ""
    files: list[str] = []
    rewritten: list[str] = []
    sitemap_url: str = ""
    report: str = ""
