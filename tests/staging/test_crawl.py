"""Staging sites end to end. A second server stands for every other origin."""

import json
from base64 import b64encode

import pytest

from tests.render.conftest import chromium  # noqa: F401
from tests.render.pages import script, shell
from tests.support.server import Answer, html, redirect

PASSWORD, TOKEN, COOKIE, SESSION = "pä:ss-Zq81", "token-Zq82", "cookie-Zq83", "session-Zq84"
BASIC = b64encode(f"editor:{PASSWORD}".encode()).decode()
SECRETS = ("Zq8", BASIC)
ENVIRONMENT = {
    "HTTPAUTH_USER": "editor",
    "HTTPAUTH_PASS": PASSWORD,
    "SITEMAP_HEADERS": f"X-Token: {TOKEN}",
    "SITEMAP_COOKIE": f"gate={COOKIE}",
}
SETTINGS = {
    "HTTPAUTH_USER": "editor",
    "HTTPAUTH_PASS": PASSWORD,
    "DEFAULT_REQUEST_HEADERS": json.dumps({"X-Token": TOKEN, "Cookie": f"gate={COOKIE}"}),
}
DEBUG = {"LOG_LEVEL": "DEBUG"}


def locked(pages):
    """Answers only those who bring all three secrets."""

    def answer(hit):
        brought = (hit.headers["Authorization"], hit.headers["X-Token"])
        if brought != (f"Basic {BASIC}", TOKEN) or f"gate={COOKIE}" not in hit.headers.get("Cookie", ""):
            return Answer("Who are you?", 401, {"WWW-Authenticate": "Basic"})
        page = pages.get(hit.path)
        return page(hit) if callable(page) else page

    return answer


def assert_no_secret(result, other=None, secrets=SECRETS):
    written = [path.read_bytes() for path in result.folder.rglob("*") if path.is_file()]
    heard = [f"{hit.path}{hit.headers}".encode() + hit.body for hit in (other.hits if other else ())]
    for secret in secrets:
        assert secret not in result.said
        assert not any(secret.encode() in data for data in written + heard)


@pytest.mark.parametrize(
    ("settings", "env", "workers"), [(SETTINGS, {}, 1), ({}, ENVIRONMENT, 1), (SETTINGS, {}, 2)]
)
def test_secrets_stay_with_the_site(serve, crawl, settings, env, workers):
    other = serve({"/robots.txt": Answer("User-agent: *\nDisallow: /drafts", type="text/plain")})
    pages = {
        "/robots.txt": redirect(other.url + "robots.txt"),
        "/": html("/a", "/old", "/out", "/drafts", other.url + "linked"),
        "/a": html(text="A"),
        "/old": redirect("/new"),
        "/new": html(text="New"),
        "/out": redirect(other.url + "redirected"),
        "/seeded": html(text="Seeded"),
    }
    site = serve(fallback=locked(pages))
    other.pages["/seeds.xml"] = Answer(
        f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>{site.url}seeded</loc></url></urlset>',
        type="application/xml",
    )
    result = crawl(site.url, settings | DEBUG, env, seeds=other.url + "seeds.xml", workers=workers)
    assert result.paths == ["/", "/a", "/new", "/seeded"]
    assert set(other.requested) == {"/robots.txt", "/seeds.xml"}
    assert_no_secret(result, other)


def test_secrets_stay_with_the_site_in_the_browser(chromium, serve, crawl):  # noqa: F811
    other = serve({"/lib.js": script("link('/a')"), "/moved.js": script("link('/b')")})
    scripts = f'<script src="{other.url}lib.js"></script><script src="/away.js"></script>'
    code = f"""fetch("{other.url}api?" + document.cookie, {{credentials: "include"}});
        fetch("/api").then((reply) => reply.text()).then(link)"""
    pages = {
        "/": Answer(shell(code) + scripts, headers={"Set-Cookie": f"session={SESSION}"}),
        "/away.js": redirect(other.url + "moved.js"),
        "/api": lambda hit: "/c" if SESSION in hit.headers["Cookie"] else None,
    } | {path: html(text=path) for path in ("/a", "/b", "/c")}
    site = serve(fallback=locked(pages))
    result = crawl(site.url, DEBUG, ENVIRONMENT, render="auto")
    assert result.paths == ["/", "/a", "/b", "/c"]
    assert {"/lib.js", "/moved.js", "/api?"} <= set(other.requested)
    assert_no_secret(result, other)


def test_start_url_that_leaves(serve, crawl):
    other = serve({"/": html(text="Log in")})
    site = serve(fallback=locked({"/": redirect(other.url, 302)}))
    result = crawl(site.url, DEBUG, ENVIRONMENT)
    assert result.code == 1
    assert_no_secret(result, other)


def test_wrong_password_says_what_to_do(serve, crawl):
    result = crawl(serve(fallback=locked({})).url, env=ENVIRONMENT | {"HTTPAUTH_PASS": "wrong-Zq8"})
    assert result.code == 1 and "401" in result.said and "login" in result.said
    assert_no_secret(result)


def test_refused_header_shows_no_secret(serve, crawl):
    result = crawl(serve().url, SETTINGS | DEBUG, {"SITEMAP_HEADERS": TOKEN})
    assert result.code == 1 and "SITEMAP_HEADERS" in result.said and "Traceback" not in result.said
    assert_no_secret(result)


def test_password_in_the_url_is_refused(serve, crawl):
    site = serve()
    result = crawl(site.url.replace("//", "//editor:Zq8@"), DEBUG)
    assert result.code == 1 and "staging.md" in result.said and site.requested == []
    assert_no_secret(result)


def test_private_ca(serve, crawl, private_ca):
    site = serve({"/": html("/a"), "/a": html(text="A")}, tls=private_ca.server)
    refused = crawl(site.url)
    assert refused.code == 1 and "SITEMAP_CA_FILE" in refused.said and site.requested == []
    assert crawl(site.url, {"SITEMAP_CA_FILE": private_ca.file}).paths == ["/", "/a"]


def test_plain_proxy(serve, crawl, proxy):
    site = serve({"/": html("/a"), "/a": html(text="A")})
    proxy.site_port = site.port
    assert crawl(site.url, env={"http_proxy": f"http://{proxy.address}"}).paths == ["/", "/a"]
    assert len(proxy.heads) == len(site.hits)


def test_whole_recipe(serve, crawl, proxy, private_ca):
    """A login, a private CA and a proxy with a password, on a site that forbids all robots."""
    hidden = {"X-Robots-Tag": "noindex, nofollow"}
    pages = {
        "/robots.txt": Answer("User-agent: *\nDisallow: /", type="text/plain"),
        "/": Answer(html("/a", "/thanks"), headers=hidden),
        "/a": Answer(html(text="<img src=/p.png>"), headers=hidden),
        "/thanks": html(head='<meta name="robots" content="noindex">'),
    }
    site = serve(fallback=locked(pages), tls=private_ca.server)
    proxy.site_port = site.port
    env = ENVIRONMENT | {"SSL_CERT_FILE": private_ca.file, "https_proxy": f"http://me:Zq85@{proxy.address}"}

    obeying = crawl(site.url, env=env)
    assert obeying.code == 1 and "ignore_robots" in obeying.said and set(site.requested) == {"/robots.txt"}

    result = crawl(site.url, DEBUG, env, ignore_robots=True, images=True, entry_base="https://example.com/")
    assert sorted(result.urls) == ["https://example.com/", "https://example.com/a"]
    assert [entry.findtext("{*}image/{*}loc") for entry in result.entries] == [
        None,
        "https://example.com/p.png",
    ]
    proxy_login = b64encode(b"me:Zq85").decode()
    assert proxy.heads and all(head.startswith("CONNECT") and proxy_login in head for head in proxy.heads)
    assert not any(secret in head for head in proxy.heads for secret in SECRETS)
    assert not any(hit.headers["Proxy-Authorization"] for hit in site.hits)
    assert_no_secret(result, secrets=(*SECRETS, proxy_login))


def test_the_site_is_where_http_redirects_to_https(serve, crawl, private_ca):
    secure = serve({"/a": html(text="A")}, tls=private_ca.server)
    plain = serve(fallback=lambda hit: redirect(secure.origin + hit.path))
    secure.pages["/"] = html(plain.url + "a")
    result = crawl(plain.url, {"SITEMAP_CA_FILE": private_ca.file})
    assert result.urls == [secure.url, secure.url + "a"]
    assert plain.requested == ["/robots.txt", "/"]
