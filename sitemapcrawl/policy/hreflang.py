"""Which hreflang codes search engines accept."""

from functools import lru_cache

from sitemapcrawl.policy.language_codes import LANGUAGES, REGIONS, SCRIPTS

DEFAULT = "x-default"


@lru_cache(maxsize=1024)
def code_fault(code: str) -> str:
    """What is wrong with the code, or an empty string: language[-script][-region], or x-default."""
    if code.lower() == DEFAULT:
        return ""
    if "_" in code:
        return "the parts of a code are joined by a hyphen"
    language, *rest = code.lower().split("-")
    if not code.isascii() or language not in LANGUAGES:
        return f'"{language}" is not an ISO 639-1 language'
    if rest and rest[0] in SCRIPTS:
        del rest[0]
    region = "-".join(rest)
    if rest and region not in REGIONS:
        hint = " (the United Kingdom is GB)" if region == "uk" else ""
        return f'"{region.upper()}" is not an ISO 3166-1 region{hint}'
    return ""
