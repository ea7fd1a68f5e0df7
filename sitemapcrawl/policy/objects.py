"""Which formats of a catalog's objects are listed. The default is Metacat's."""

import re
from collections.abc import Sequence
from functools import lru_cache

PORTAL_FORMAT = "https://purl.dataone.org/portals-"  # and a version

# The families of DataONE's formats of type METADATA, so that a new version needs no new release.
METADATA_FORMATS = (
    "eml://ecoinformatics.org/eml-*",
    "https://eml.ecoinformatics.org/eml-*",
    "-//ecoinformatics.org//eml-*",
    PORTAL_FORMAT + "*",
    "https://purl.dataone.org/collections-*",
    "FGDC-STD-001*",
    "INCITS-453-2009",
    "ddi:codebook:*",
    "http://www.icpsr.umich.edu/DDI",
    "http://www.isotc211.org/2005/gmd*",
    "http://www.esri.com/metadata/esriprof80.dtd",
    "http://www.unidata.ucar.edu/namespaces/netcdf/ncml-*",
    "http://www.cuahsi.org/waterML/*",
    "http://www.loc.gov/METS/",
    "http://www.openarchives.org/OAI/2.0/oai_dc/",
    "http://rs.tdwg.org/dwc/xsd/simpledarwincore/",
    "http://digir.net/schema/conceptual/darwin/*",
    "http://datadryad.org/profile/*",
    "http://purl.org/dryad/terms/",
    "http://purl.org/ornl/schema/mercury/terms/*",
    "http://datacite.org/schema/kernel-*",
    "http://ns.dataone.org/metadata/schema/onedcx/*",
    "science-on-schema.org/Dataset*",
)


class Formats:
    """The formats to list: those of the option `formats`, else the metadata formats."""

    def __init__(self, chosen: Sequence[str]) -> None:
        self._chosen = bool(chosen)
        patterns = (".*".join(map(re.escape, pattern.split("*"))) for pattern in chosen or METADATA_FORMATS)
        self._matches = re.compile("|".join(patterns), re.IGNORECASE).fullmatch
        self.lists = lru_cache(maxsize=1024)(self._lists)

    def _lists(self, format_id: str, format_type: str) -> bool:
        if format_type and not self._chosen:  # the repository knows its own formats best
            return format_type.upper() == "METADATA"
        return bool(self._matches(format_id))
