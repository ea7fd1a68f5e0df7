"""XSLT 1.0 style sheets that say which states to keep. A sheet can read no file and reach no network."""

import re
from importlib import resources
from pathlib import Path

from lxml import etree

from sitemapcrawl.errors import OptionError
from sitemapcrawl.urls.portal.codec import Undecodable
from sitemapcrawl.urls.portal.document import Element, add_parameter, add_text, new_state, tidy

_XSL = "{http://www.w3.org/1999/XSL/Transform}"
_READS = re.compile(r"(?<![\w:.-])document\s*\(")


class Sheet:
    def __init__(self, option: str) -> None:
        """`option` is min, max or a path. A sheet that cannot work raises OptionError."""
        self._option = option
        source = self._parse()
        self._refuse_reading(source)
        try:
            self._transform = etree.XSLT(source, access_control=etree.XSLTAccessControl.DENY_ALL)
        except etree.XSLTParseError as error:
            raise self._broken(_logged_line(error) or source.sourceline, str(error)) from None
        if faults := list(self._transform.error_log):  # libxslt only logs some, such as an unknown element
            raise self._broken(_logged_line(self._transform), faults[-1].message)
        try:
            self.apply(_sample())
        except Undecodable as error:
            line = _logged_line(self._transform) or source.sourceline
            raise self._broken(line, str(error)) from None

    def apply(self, document: Element) -> Element:
        try:
            reduced = self._transform(document).getroot()
        except etree.XSLTApplyError as error:
            raise Undecodable(f"the style sheet failed: {error}") from None
        if reduced is None or reduced.tag != "root" or reduced.find("state") is None:
            raise Undecodable("the style sheet must copy the element root, and state inside it")
        tidy(reduced)
        return reduced

    def _parse(self) -> Element:
        stock = resources.files(__package__) / f"UrlNormalization_{self._option.upper()}.xsl"
        try:
            text = (stock if self._option in ("min", "max") else Path(self._option)).read_bytes()
        except OSError as error:
            raise OptionError(
                f"portal: cannot read the style sheet {self._option}: {error.strerror}. "
                "Give min, max, off, or the path of an XSL file."
            ) from None
        try:
            return etree.fromstring(text, etree.XMLParser(resolve_entities="internal", no_network=True))
        except etree.XMLSyntaxError as error:
            raise self._broken(error.lineno, error.msg) from None

    def _refuse_reading(self, source: Element) -> None:
        """lxml's access control does not cover imports, and refuses document() only when it is reached."""
        for element in source.iter(etree.Element):
            if element.tag in (f"{_XSL}import", f"{_XSL}include") or any(
                map(_READS.search, element.values())
            ):
                raise self._broken(element.sourceline, "a sheet may not import, include or call document()")

    def _broken(self, line: int | None, cause: str) -> OptionError:
        return OptionError(
            f"portal: the style sheet {self._option} is broken at line {line or 1}: "
            f"{cause.strip().rstrip('.')}. Correct it, or use portal=min."
        )


def _logged_line(source: "etree.XSLT | etree.XSLTParseError") -> int:
    return next((entry.line for entry in source.error_log if entry.line > 0), 0)


def _sample() -> Element:
    """A document with every state in it, so that each of a sheet's templates runs once."""
    document, state = new_state("page")
    etree.SubElement(state[0], "mapping", src="label", dst="page")
    etree.SubElement(etree.SubElement(state, "expansions"), "node", id="label")
    for tag in ("locale", "solo", "screen-template", "theme-template"):
        add_text(state, tag, "sample")
    add_text(state, "portlet-mode", "help", portlet="portlet")
    add_text(state, "window-state", "maximized", portlet="portlet")
    add_parameter(state, "name", ["value"], portlet="portlet")
    add_parameter(state, "name", ["value"], scope="global")
    return document
