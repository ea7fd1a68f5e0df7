"""Soft 404s: a site answers 200 with its not-found page."""


def says_not_found(title: str) -> bool:
    return "not found" in title.lower()
