import random

from lxml import etree

from sitemapcrawl.sitemap.writer import page_entries


def test_each_entry_has_its_own_fields_whatever_its_neighbours_have():
    chance = random.Random(1)
    optional = {"lastmod": "2020-01-01", "changefreq": "daily", "priority": "0.5"}
    wanted = [
        {"loc": f"https://example.com/{number}?a&<cut/><lastmod/>"}
        | {name: text for name, text in optional.items() if chance.random() < share}
        for share in (1, 0, 0.5, 0.01)
        for number in range(230)
    ]
    rows = [(fields["loc"], *map(fields.get, optional), None, key) for key, fields in enumerate(wanted)]
    entries = list(page_entries(rows))
    assert [entry[:3] for entry in entries] == [(row[0], row[1], row[5]) for row in rows]
    written = [[(child.tag, child.text) for child in etree.fromstring(entry[3])] for entry in entries]
    assert written == [list(fields.items()) for fields in wanted]
