import pytest

from tests.media.reading import SITE, read

CASES = {
    "relative, each once": ('<img src="a.png"><img src=" /blog/a.png#x ">', ["/blog/a.png"]),
    "escaped": ('<img src="/thé [1].png?a=1&amp;b=2">', ["/th%C3%A9%20%5B1%5D.png?a=1&b=2"]),
    "another host": ('<img src="//cdn.test/a.png">', ["https://cdn.test/a.png"]),
    "no password": ('<img src="https://me:pw@cdn.test/a.png">', ["https://cdn.test/a.png"]),
    "lazy": ('<img src="data:image/gif;base64,R0lG" data-src="/p.png">', ["/p.png"]),
    "lazy with a preview": ('<img src="/blurred.jpg" data-lazy-src="/p.jpg">', ["/p.jpg"]),
    "lazy set": ('<img src="/blurred.jpg" srcset="/b.jpg" data-srcset="/s.jpg 1x, /l.jpg 2x">', ["/l.jpg"]),
    "lazy switch": ('<img src="/p.jpg" data-lazy="true" loading="lazy">', ["/p.jpg"]),
    "noscript twin": ('<img data-original="/p.jpg"><noscript><img src="/p.jpg"></noscript>', ["/p.jpg"]),
    "largest": ('<img src="/m.jpg" srcset="/m.jpg 800w,/l.jpg 1600w,\n/s.jpg 90w">', ["/m.jpg", "/l.jpg"]),
    "commas in a URL": ('<img srcset="/w_1,h_1/a.jpg, /w_2,h_2/a.jpg 1.5x">', ["/w_2,h_2/a.jpg"]),
    "picture": (
        '<picture><source srcset="/s.webp 1x, /l.webp 2x"><img src="/p.jpg"></picture>',
        ["/p.jpg", "/l.webp"],
    ),
    "a video's source": ('<video><source src="/v.mp4"></video>', []),
    "no address": ('<img><img src=""><img src="#"><img src="post"><img srcset=" , ">', []),
    "not the web": ('<img src="blob:x"><img src="file:///a.png"><img src="http://[oops">', []),
    "templates": ('<img src="{{ url }}"><img src="/${id}.png">', []),
    "too long": (f'<img src="/{"a" * 2048}.png">', []),
    "pixels": ('<img src="/t" width="1" height="1"><img src="/u" style="width:1px; height: 1px">', []),
    "not pixels": (
        '<img src="/a.png" style="min-width:0;min-height:0"><img width=0 height=0 srcset="/b.png 1x">',
        ["/a.png", "/b.png"],
    ),
    "trackers": ('<img src="https://www.facebook.com/tr?id=1"><img src="/stats/matomo.php?idsite=1">', []),
    "placeholders": ('<img src="/i/spacer.gif"><img src="/woocommerce-placeholder-300x300.png">', []),
    "like placeholders": (
        '<img src="/loading-dock.png"><img src="/google-pixel.png">',
        ["/loading-dock.png", "/google-pixel.png"],
    ),
    "noimageindex": ('<meta name="ROBOTS" content="NoImageIndex"><img src="/a.png">', []),
}


@pytest.mark.parametrize(("markup", "expected"), CASES.values(), ids=CASES)
def test_images(markup, expected):
    assert [url.removeprefix(SITE) for url in read(markup).images] == expected


def test_base_applies():
    assert read('<img src="a.png">', '<base href="/files/">').images == [SITE + "/files/a.png"]


def test_first_thousand():
    images = read("".join(f'<img src="/{n}.png">' for n in range(1001))).images
    assert images == [f"{SITE}/{n}.png" for n in range(1000)]
