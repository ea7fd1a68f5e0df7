"""render=auto against render=always, on a site where one page in twenty needs the browser."""

import argparse
from functools import partial

from benchmarks.harness import print_table, race, scratch, served, timed_crawl
from tests.support.runs import read_entries

SCRIPT = """
const { title, children } = await (await fetch(location.pathname.replace(".html", ".json"))).json();
document.querySelector("#app").innerHTML =
  `<h1>${title}</h1>` + children.map((child) => `<a href="/${child}.html">Page ${child}</a>`).join("");
"""


def write_site(folder, pages):
    """A tree of pages. The children of every twentieth are linked by its script alone."""
    (folder / "app.js").write_text(SCRIPT)
    for number in range(pages):
        children = [child for child in range(4 * number + 1, 4 * number + 5) if child < pages]
        if number % 20 == 1:
            (folder / f"{number}.json").write_text(f'{{"title": "Page {number}", "children": {children}}}')
            body = '<div id="app"></div><script type="module" src="/app.js"></script>'
        else:
            body = f"<h1>Page {number}</h1><p>{f'These are the words of page {number}. ' * 20}</p>"
            body += "".join(f'<a href="/{child}.html">Page {child}</a>' for child in children)
        (folder / f"{number or 'index'}.html").write_text(f"<!doctype html><title>Site</title><body>{body}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=1)
    args = parser.parse_args()
    listed = set()

    def crawl(url, render):
        with scratch() as folder:
            timing = timed_crawl(url, folder, render=render)
            listed.add(frozenset(entry.findtext("{*}loc") for entry in read_entries(folder / "sitemaps")))
        return timing

    with scratch() as root:
        write_site(root, args.pages)
        with served(root) as nginx:
            timings = race(
                {mode: partial(crawl, nginx.url, mode) for mode in ("auto", "always")}, args.rounds
            )
    assert [len(urls) for urls in listed] == [args.pages], "they did not both list the whole site"
    print_table("One page in twenty needs the browser", timings)
    print(f"\nauto is {timings['always'].wall / timings['auto'].wall:.1f}x as fast as always (target: 5x)")


if __name__ == "__main__":
    main()
