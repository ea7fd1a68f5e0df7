from sitemapcrawl.crawl.findings import Findings
from sitemapcrawl.crawl.yields import YieldWatch
from sitemapcrawl.policy.traps import Trait
from sitemapcrawl.records.content import Content
from sitemapcrawl.records.page import Task
from sitemapcrawl.urls.families import family_of


def test_a_path_of_slashes_alone_counts_as_a_barren_page():
    task = Task(1, "https://example.com///", 2, "https://example.com//")
    family = family_of(task.url, task.referrer, task.depth)
    findings = Findings()
    sketch = YieldWatch(findings, probe=None).examine(
        family, task, Content(kind="html", signature="", digest=1), "home", is_copy=True
    )
    assert Trait.BARREN in sketch.traits
    assert findings.count(f"streak {family.name}") == 1
