"""A portal that speaks the real encoding, and puts fresh noise in every link."""

import random
from typing import NamedTuple

from sitemapcrawl.urls.portal.codec import Node, decode_state, encode_state, from_base64, to_base64
from tests.support.server import Answer, html, redirect

PORTLET = "Z7_NEWS"


class View(NamedTuple):
    page: int
    article: int | None = None
    locale: str = ""
    screen: str = ""


def page_id(number):
    return f"Z6_{number:026}"


def delta(text):
    return f"dz/d5/{to_base64(text.encode())}/"


def state(view, codec="z1", *, noise=None, target=False):
    """The view as a state. Even articles are named by a page parameter, odd ones by a portlet's."""
    is_new = codec.startswith("z")
    selection = Node("X", "", [("Y" if is_new else "Z", page_id(view.page))])
    states = [selection]
    if view.article is not None:
        parameter = Node("Z", "", [("Z", "pcid")], [Node("Y", f"news/{view.article}")])
        if view.article % 2:
            modes = [Node("W", "view"), Node("U", "normal")] if noise and noise.random() < 0.5 else []
            states.append(Node("Y", "", [("Y", PORTLET)], [*modes, Node("S", "", [], [parameter])]))
        else:
            selection.children.append(Node("V", "", [], [parameter]))
    states += [Node(code, value) for code, value in (("S", view.locale), ("N", view.screen)) if value]
    if noise:
        ids = [page_id(noise.getrandbits(60)) for _ in range(3)]
        selection.children.append(Node("W" if is_new else "X", "", [("Y", ids[0]), ("Z", ids[1])]))
        referer = Node(
            "X", "", [("Y", "Anb38g"), ("Z", "referer.url")], [Node("X", f"https://x.test/{ids[2]}")]
        )
        states += [Node("W", "", [], [Node("Z", "", [("Z", one)]) for one in ids]), Node("H", ids[0])]
        states.append(Node("J", "", [("Z", "global")], [referer]))
        noise.shuffle(states)
    root = Node("Z", "", [], [Node("Z" if codec == "c5" else "X", "", [("Z", "navigational")], states)])
    if target:
        root.children.append(Node("Y", "", [("Y", PORTLET)], [Node("W", "action")]))
    return encode_state(root)


def _walk(node):
    yield node
    for child in node.children:
        yield from _walk(child)


class MockPortal:
    """`refuses` is how it answers a state with no expansions in it: None, "404", "redirect" or "home"."""

    def __init__(self, pages, articles, *, codec="z1", refuses=None, tells_state=True, extras=()):
        self.pages, self.articles, self.extras = pages, articles, list(extras)
        self.codec, self.refuses, self.tells_state = codec, refuses, tells_state
        self.actions = []
        self._noise = random.Random(5)

    @property
    def views(self):
        articles = {View(n % self.pages, n) for n in range(self.articles)}
        return {*map(View, range(self.pages)), *articles, *self.extras}

    def __call__(self, hit):
        if hit.path in ("/wps/portal", "/"):
            return redirect(self.link(View(0)), 302)
        if "ut/p/" not in hit.path:
            return None
        view, is_reduced, is_action = self.read(hit.path)
        if is_action:
            self.actions.append(hit.path)
        if is_reduced and self.refuses:
            if self.refuses != "home":
                return None if self.refuses == "404" else redirect("/wps/portal", 302)
            view = View(0)
        return self._page(view)

    def link(self, view, **kwargs):
        friendly = self._noise.choice(["", f"/home/p{view.page}"])
        encoded = state(view, self.codec, noise=self._noise, **kwargs)
        return f"/wps/portal{friendly}/{self._noise.choice(['!', '%21'])}ut/p/{self.codec}/{encoded}/"

    def read(self, path):
        """The view that a URL selects, whether it is reduced, and whether it is an action."""
        encoded, _, rest = path.partition(f"ut/p/{self.codec}/")[2].partition("/")
        root = decode_state(encoded)
        states = {child.code: child for child in root.children[0].children}
        values = [node.value for node in _walk(root) if node.value.startswith("news/")]
        view = View(
            int(states["X"].attributes[0][1][3:]),
            int(values[0][5:]) if values else None,
            *(states[code].value if code in states else "" for code in "SN"),
        )
        change = from_base64(rest.split("/")[2]).decode() if rest.startswith("dz/d5/") else ""
        if change.startswith("/gIA!/QKwA/4NlE/"):
            view = view._replace(page=int(change[-26:]), article=None)
        elif change.startswith("/IGJJ/"):
            view = view._replace(locale=change[-2:])
        is_action = len(root.children) > 1 or "/act/" in rest or "=LA0" in rest or "Delete" in change
        return view, "W" not in states, is_action

    def _page(self, view):
        own = self.link(view).replace("%21", "!")
        base = own if self.tells_state else ""
        here = "" if base else own
        links = [self.link(View(0)), self.link(view) + delta("/gA!!/gAA!/gA!!")]
        if not view.locale and not view.screen:
            children = [n for n in range(4 * view.page + 1, 4 * view.page + 5) if n < self.pages]
            links += [here + delta(f"/gIA!/QKwA/4NlE/{page_id(n)}") for n in children]
            links += [self.link(View(view.page, n)) for n in range(view.page, self.articles, self.pages)]
            for extra in (extra for extra in self.extras if extra.page == view.page):
                set_locale = self.link(View(view.page)) + delta(f"/IGJJ/wDMAFkAEgA!!/4NVE/{extra.locale}")
                links.append(set_locale if extra.locale else self.link(extra))
        links += [
            self.link(view, target=True),
            f"{own}{delta('/gA!!/gAA!/gA!!')}pw/{PORTLET}/act/id=0/p=op=delete/",
            f"{own}p0/I{PORTLET}=C{page_id(view.page)}=LA0=Eop!delete=/",
            here + delta(f"/ICSIJIgkmA!!/IDRAAIiCgAzMyqw!/4BEj/{PORTLET}/sa.Delete"),
            here + delta(f"/ICSCSCQoKUQ!/IHSACIKEDMym5upg/4C1b/{PORTLET}/hiddenDelete"),
        ]
        head = f'<base href="{base}">' if base else ""
        return Answer(
            html(*links, head=head, text=repr(view)), headers={"Content-Location": base} if base else {}
        )
