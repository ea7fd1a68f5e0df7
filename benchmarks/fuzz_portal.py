"""Fuzzes the portal decoder with atheris: python -m benchmarks.fuzz_portal -max_total_time=60 -timeout=5"""

import sys
import zlib

import atheris

with atheris.instrument_imports(include=["sitemapcrawl"]):
    from sitemapcrawl.urls.portal import codec
    from sitemapcrawl.urls.portal.names import CODECS
    from sitemapcrawl.urls.portal.reducer import Portal

PORTAL = Portal("max")
SITE = "https://portal.example"
STARTS = ["/!ut/p/z1/", "/web?p_p_id=a&", "/portal/a/__pda;0/", "/p/a/render.uP?"]
MOVES = ["10", "01", "00", "11110", "111110"]


def from_tokens(data):
    """Random bytes never pass the checksum, so this builds a state around random tokens and moves."""
    tokens, bits = ["Z", "X", "Znavigational"], "101001"
    for _ in range(data.ConsumeIntInRange(0, 40)):
        tokens.append(data.PickValueInList(list("ZXYWVSJUNH")) + data.ConsumeUnicodeNoSurrogates(2))
        bits += data.PickValueInList(MOVES)
    bits += "0" * (-len(bits) % 8)
    text = "/".join(["", *tokens, codec.to_base64(int(bits, 2).to_bytes(len(bits) // 8))]).encode()
    state = codec.to_base64(zlib.compress(text, 9, -15) + zlib.crc32(text).to_bytes(4, "little"))
    tail = data.PickValueInList(["", "dz/d5/" + codec.to_base64(data.ConsumeBytes(20)), "p0/I=C="])
    return f"/!ut/p/{data.PickValueInList(list(CODECS))}/{state}/{tail}"


def check(raw):
    data = atheris.FuzzedDataProvider(raw)
    if data.ConsumeBool():
        path = from_tokens(data)
    else:
        path = data.PickValueInList(STARTS) + data.ConsumeUnicodeNoSurrogates(300)
    link = PORTAL.reduce(SITE + path)
    PORTAL.states(SITE + path)
    if not link.reason:
        again = PORTAL.reduce(link.url)
        assert (again.url, again.key) == (link.url, link.key), path


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
