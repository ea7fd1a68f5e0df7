"""A site where each page has one inbound link, so that one lost page costs all those under it."""

import time

from tests.support.server import html


def tree(size, latency=0.0, fanout=3, name=lambda number: f"/p{number}"):
    """Pages for tests.support.server.Server, each answered after `latency` seconds."""

    def page(number):
        children = range(number * fanout + 1, min(size, (number + 1) * fanout + 1))
        body = html(*map(name, children), text=f"Page {number}")
        return lambda hit: time.sleep(latency) or body

    return {name(number) if number else "/": page(number) for number in range(size)}
