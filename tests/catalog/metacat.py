"""A mock Metacat, which evaluates the query that it is sent, and a repository with every kind of object."""

import base64
import json
import re
from bisect import bisect_right
from urllib.parse import unquote

from tests.support.server import Answer

EML = "https://eml.ecoinformatics.org/eml-2.2.0"
ISO = "http://www.isotc211.org/2005/gmd"
PORTAL = "https://purl.dataone.org/portals-1.0.0"
ODD_FORMAT = "text/x-r&d+100%25"
MODIFIED = "2021-03-04T05:06:07.089Z"


def document(identifier, format_id=EML, format_type="METADATA", public=True, modified=MODIFIED, **more):
    """A Solr document. As in Metacat's index, a field with no value is absent."""
    return {
        "id": identifier,
        "formatId": format_id,
        "formatType": format_type,
        "isPublic": public,
        "dateModified": modified,
    } | more


REPOSITORY = [
    document("doi:10.5063/F1", modified="2020-12-31T23:59:59Z"),
    document("urn:uuid:0a1b", ISO, archived=False, seriesId="series-of-a-dataset"),
    document("a b+c*d~e"),
    document("""q?x=1&y=<2>#"3",'4';%41\\"""),
    document("crème-日本-🦉"),
    document("https://pasta.example/package/eml/1"),
    document("portal.2", PORTAL, seriesId="urn:uuid:portal", modified="2022-02-02T02:02:02Z"),
    document("portal.1", PORTAL, seriesId="urn:uuid:portal", obsoletedBy="portal.2"),
    document("lone portal", "https://purl.dataone.org/portals-1.1.0"),
    document("secret-portal", PORTAL, public=False, seriesId="secret-series"),
    document("secret-dataset", public=False),
    document("old-version", obsoletedBy="doi:10.5063/F1"),
    document("withdrawn", archived=True),
    document("table.csv", "text/csv", "DATA"),
    document("odd-data", ODD_FORMAT, "DATA"),
    document("resource-map", "http://www.openarchives.org/ore/terms", "RESOURCE"),
]

# What Metacat would list of them, and when each was modified.
LISTED = {
    "/metacatui/view/doi%3A10.5063%2FF1": "2020-12-31T23:59:59",
    "/metacatui/view/urn%3Auuid%3A0a1b": MODIFIED[:19],
    "/metacatui/view/a+b%2Bc*d%7Ee": MODIFIED[:19],
    "/metacatui/view/q%3Fx%3D1%26y%3D%3C2%3E%23%223%22%2C%274%27%3B%2541%5C": MODIFIED[:19],
    "/metacatui/view/cr%C3%A8me-%E6%97%A5%E6%9C%AC-%F0%9F%A6%89": MODIFIED[:19],
    "/metacatui/view/https%3A%2F%2Fpasta.example%2Fpackage%2Feml%2F1": MODIFIED[:19],
    "/metacatui/portals/urn%3Auuid%3Aportal": "2022-02-02T02:02:02",
    "/metacatui/portals/lone+portal": MODIFIED[:19],
}

_CLAUSE = r'(-?)(\w+):("(?:\\.|[^"\\])*"|(?:\\.|[\w.*])+)'


def _matcher(query):
    """Solr's syntax as far as it is needed: clauses joined by OR. Anything else is an error."""
    if not re.fullmatch(f"{_CLAUSE}( OR {_CLAUSE})*", query):
        raise ValueError(query)
    clauses = []
    for negated, field, term in re.findall(_CLAUSE, query):
        quoted = term.startswith('"')
        pieces = re.findall(r"\\.|.", term[1:-1] if quoted else term)
        pattern = "".join(".*" if piece == "*" and not quoted else re.escape(piece[-1]) for piece in pieces)
        clauses.append((field, re.compile(pattern), bool(negated)))

    def matches(found):
        for field, pattern, negated in clauses:
            text = {True: "true", False: "false"}.get(found.get(field), found.get(field))
            if bool(text and pattern.fullmatch(text)) != negated:
                return True
        return False

    return matches


def _sort_key(found):
    return found["id"].encode()


class Metacat:
    """Give it to `serve` as the fallback. `tamper(request number, reply)` may edit or replace a reply."""

    def __init__(self, documents=REPOSITORY, cursors=True, most_rows=3, tamper=None, filters=True):
        self.documents = list(documents)
        self.cursors = cursors  # True, False to ignore them, or "refused"
        self.most_rows = most_rows
        self.tamper = tamper
        self.filters = filters
        self.queries = []
        self._searched = self._result = None

    def __call__(self, hit):
        path, _, query = hit.path.partition("?")
        if path != "/metacat/d1/mn/v2/query/solr/":
            return None
        asked = {}
        for pair in unquote(query).split("&"):  # Metacat decodes once before it splits, and once after
            name, _, value = pair.partition("=")
            asked.setdefault(name, []).append(unquote(value))
        self.queries.append(asked)
        try:
            reply = self._reply(asked)
        except (ValueError, KeyError) as error:
            return Answer(f"<error>{error}</error>", 400, type="text/xml")
        if self.tamper:
            reply = self.tamper(len(self.queries), reply) or reply
        return reply if isinstance(reply, Answer) else Answer(json.dumps(reply), type="text/json")

    def _found(self, queries):
        if self._searched != (queries, self.documents):  # like Solr, it keeps its last result
            self._searched = (queries, list(self.documents))
            self._result = sorted(self.documents, key=_sort_key)
            for query in queries:
                self._result = list(filter(_matcher(query), self._result))
        return self._result

    def _reply(self, asked):
        found = self._found(asked["q"] + asked.get("fq", []) if self.filters else [])
        if asked["sort"] != ["id asc"] or asked["wt"] != ["json"]:
            raise ValueError("this mock sorts by id, and answers in JSON")
        (cursor,), (start,) = asked.get("cursorMark", [""]), asked.get("start", ["0"])
        if cursor and (self.cursors == "refused" or int(start)):
            raise ValueError("cursorMark")
        first = int(start)
        if self.cursors and cursor not in ("", "*"):
            last = base64.b64decode(cursor, validate=True)[3:]
            first = bisect_right(found, last, key=_sort_key)
        page = found[first : first + min(self.most_rows, int(asked["rows"][0]))]
        fields = asked["fl"][0].split(",")
        reply = {
            "responseHeader": {"status": 0, "params": {"wt": "javabin"}},
            "response": {
                "numFound": len(found),
                "start": int(start),
                "docs": [{name: each[name] for name in fields if name in each} for each in page],
            },
        }
        if self.cursors and cursor:  # those three bytes put + and / into every cursor
            mark = base64.b64encode(b"\xfb\xff\xbf" + page[-1]["id"].encode()).decode() if page else cursor
            reply["nextCursorMark"] = mark
        return reply
