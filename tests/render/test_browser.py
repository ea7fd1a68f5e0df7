"""Crawls with Debian's Chromium. A page in the browser is costly, so each one holds several cases."""

import os
import signal

from tests.render.pages import script, shell
from tests.render.test_rules import ACTION
from tests.support.server import Answer, html, redirect


def test_auto_draws_shells_only(chromium, serve, crawl):
    posts = ["/first"]
    site = serve(
        {
            "/": html("/app", "/moved", "/hidden", "/tagged", text="A page with words of its own. " * 30)
            + "<script>fetch('/drawn')</script>",
            "/app": lambda hit: Answer(
                shell("""say("Loading"); setTimeout(async () => {
                    const post = await (await fetch("/api", {headers: {Accept: "text/plain"}})).text();
                    root.attachShadow({mode: "open"}).innerHTML = `<a href="${post}">Thé</a>`;
                }, 700)"""),
                status=304 if hit.headers["If-None-Match"] else 200,
                headers={"ETag": '"same"'},
            ),
            "/api": lambda hit: posts[-1] if hit.headers["Accept"] == "text/plain" else None,
            "/hidden": shell("say('Thanks'); document.head.innerHTML = '<meta name=robots content=noindex>'"),
            "/tagged": Answer(shell("say('Thanks')"), headers={"x-robots-tag": "noindex"}),
            "/moved": shell("location.href = '/target'"),
        }
        | {path: html(text=path) for path in ("/first", "/second", "/target")}
    )
    result = crawl(site.url, render="auto")
    assert result.paths == ["/", "/app", "/first", "/target"]
    assert result.reasons == {"/moved": "redirect", "/hidden": "noindex", "/tagged": "noindex"}
    assert "/drawn" not in site.requested
    assert [site.requested.count(path) for path in ("/app", "/target")] == [1, 1]

    posts.append("/second")  # the shell is unchanged, and what it draws is not
    assert "/second" in crawl(site.url, render="auto", force=True).paths


def test_rules_hold_in_the_browser(chromium, serve, crawl):
    rules = Answer("User-agent: *\nDisallow: /private", type="text/plain")
    cdn = serve({"/robots.txt": rules, "/lib.js": script("link('/from-cdn')")})
    head = """
        <link rel=prefetch href=/prefetch><link rel=stylesheet href=/style.css>
        <script type=speculationrules>{"prefetch": [{"urls": ["/speculation"]}]}</script>
        <style>@font-face {font-family: f; src: url(/font)} body {font-family: f}</style>"""
    code = f"""
        for (const url of ["/private/a", "/bounce", "/logout", "{ACTION}", "/p.png"]) fetch(url);
        fetch("{cdn.url}private/b");
        fetch("/cart", {{method: "POST", body: "tea"}});
        fetch("/graphql", {{method: "POST", body: '{{"query": "{{ page }}"}}'}})
            .then((reply) => reply.text()).then(link);
        for (let n = 0; n < 4; n++) fetch("/part" + n);
        navigator.sendBeacon("/beacon");
        new WebSocket("ws://127.0.0.1:{cdn.port}/socket");
        new SharedWorker(URL.createObjectURL(new Blob(["fetch('{cdn.url}worker')"])));
        open("/pop-up"); alert("Hello"); say("Words");"""
    body = f"""<script src="{cdn.url}lib.js"></script>
        <img src=/image><video src=/video></video><iframe src=/private/c></iframe>"""
    site = serve(
        {
            "/robots.txt": rules,
            "/": shell(code, head) + body,
            "/bounce": redirect("/private/d"),
            "/graphql": lambda hit: "/from-api" if b"{ page }" in hit.body else None,
            "/from-api": html(text="One"),
            "/from-cdn": html(text="Two"),
        }
        | {f"/part{n}": "Data" for n in range(4)}
    )
    result = crawl(site.url, render="always", deny="logout", delay=0.2)
    assert result.paths == ["/", "/from-api", "/from-cdn"]
    assert set(site.requested) - {"/sitemapcrawl-no-such-page"} == set(site.pages)
    assert cdn.requested == ["/robots.txt", "/lib.js"]
    assert "/private/a" in result.said
    # Unpaced, the page's requests would come together. Paced, they span 0.6 s.
    times = [hit.started for hit in site.hits if hit.path.startswith("/part")]
    assert times[-1] - times[0] > 0.2


def test_failures_cost_one_page(chromium, serve, crawl, tmp_path):
    pid_file = tmp_path / "browser.pid"
    launcher = tmp_path / "browser"
    launcher.write_text(f'#!/bin/sh\necho $$ >> "{pid_file}"\nexec "{chromium}" "$@"\n')
    launcher.chmod(0o755)

    def kill_browser(hit):
        os.kill(int(pid_file.read_text().split()[-1]), signal.SIGKILL)
        return "Gone"

    site = serve(
        {
            "/robots.txt": Answer("User-agent: *\nDisallow: /assets/", type="text/plain"),
            "/": html("/hang", "/crash", "/forbidden", "/lost", "/fine", text="Start"),
            "/hang": shell("while (true);"),
            "/crash": shell("fetch('/kill')"),
            "/kill": kill_browser,
            "/forbidden": shell() + '<script src="/assets/app.js"></script>',
            "/lost": shell("say('Loading')") + '<script src="/down.js"></script>',
            "/down.js": Answer(status=500),
            "/fine": shell("link('/found')"),
            "/found": html(text="Found"),
        }
    )
    settings = {"SITEMAP_CHROMIUM": launcher, "SITEMAP_RENDER_TIMEOUT": 8}
    result = crawl(site.url, settings, render="auto", force=True)
    assert result.paths == ["/", "/fine", "/found"]
    details = {"/hang": "hung", "/crash": "crashed", "/forbidden": "Disallow: /assets/", "/lost": "/down.js"}
    assert result.reasons == dict.fromkeys(details, "render_failed")
    for path, detail in details.items():
        assert detail in result.rows[path]["detail"]
    assert "Traceback" not in result.said


def test_no_browser(chromium, serve, crawl):
    site = serve({"/": shell("link('/a')")})
    missing = crawl(site.url, {"SITEMAP_CHROMIUM": "/no/such/browser"}, render="auto")
    assert site.requested == []
    broken = crawl(site.url, {"SITEMAP_CHROMIUM": "false"}, render="auto")
    for result in (missing, broken):
        assert result.code == 1 and "SITEMAP_CHROMIUM" in result.said and "Traceback" not in result.said


def test_a_request_made_as_the_wait_ends_is_awaited(chromium, serve, crawl):
    """The page sends it just before it reports its state, so the crawl has not yet seen it."""
    code = """say("Loading");
        const watch = __sitemapcrawl.watch;
        let calls = 0;
        __sitemapcrawl.watch = async (pause) => {
            if (calls++) return watch(pause);
            await new Promise((resume) => setTimeout(resume, 300));
            const state = watch(0);
            fetch("/api").then((reply) => reply.text()).then(link);
            return state;
        };"""
    site = serve({"/": shell(code), "/api": "/late", "/late": html(text="Words of its own. " * 30)})
    assert crawl(site.url, render="auto").paths == ["/", "/late"]
