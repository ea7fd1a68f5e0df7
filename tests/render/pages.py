from tests.support.server import Answer

HELPERS = """
const say = (text) => document.body.append(Object.assign(document.createElement("p"), {textContent: text}));
const link = (href) => document.body.append(Object.assign(document.createElement("a"), {href, text: href}));
"""


def shell(code="", head=""):
    """A page that is empty until its script has run. The script has say(text) and link(href)."""
    return f'<!doctype html><head>{head}</head><body><div id="root"></div><script>{HELPERS}{code}</script>'


def script(code):
    return Answer(code, type="text/javascript")
