"""Addresses at which a person can look a reference up."""

from urllib.parse import quote, quote_plus

from verilit.core.text import tidy
from verilit.core.verdicts import CheckedReference
from verilit.core.work import Kind, Work

_SEARCHES = {
    "Google Scholar": "https://scholar.google.com/scholar?q={}",
    "Crossref": "https://search.crossref.org/search/works?from_ui=yes&q={}",
    "PubMed": "https://pubmed.ncbi.nlm.nih.gov/?term={}",
    "DBLP": "https://dblp.org/search?q={}",
    "WorldCat": "https://search.worldcat.org/search?q={}",
}
_ALSO_SEARCHED = {Kind.ARTICLE: "PubMed", Kind.CONFERENCE: "DBLP"} | dict.fromkeys(
    (Kind.BOOK, Kind.CHAPTER, Kind.THESIS, Kind.REPORT), "WorldCat"
)


def web_address(text: str | None) -> str | None:
    """The address in a form that is safe to link to or open. None for any scheme but the web's."""
    address = tidy(text or "")
    is_web = address.lower().startswith(("http://", "https://"))
    return quote(address, safe="%/:?#[]@!&()*+,;=") if is_web else None


def own_links(work: Work) -> list[tuple[str, str]]:
    """Where the work's identifiers lead, the surest first."""
    addresses = {
        "DOI": work.doi and f"https://doi.org/{quote(work.doi, safe='/():;')}",
        "arXiv": work.arxiv_id and f"https://arxiv.org/abs/{quote(work.arxiv_id)}",
        "PMID": work.pmid and f"https://pubmed.ncbi.nlm.nih.gov/{quote(work.pmid, safe='')}/",
        "Its page": web_address(work.url),
    }
    return [(label, address) for label, address in addresses.items() if address]


def lookup_links(result: CheckedReference) -> list[tuple[str, str]]:
    """The record, what the entry itself points to, then searches. Only the reference's own fields are in them."""
    work = result.reference.work
    record = [("The record", address) for _, address in own_links(result.match.work)[:1]] if result.match else []
    described = work.title or " ".join(filter(None, (work.venue, work.volume, work.pages))) or result.reference.raw
    terms = quote_plus(tidy(f"{described[:200]} {work.authors[0].family if work.authors else ''}"))
    services = [name for name in ("Google Scholar", "Crossref", _ALSO_SEARCHED.get(work.kind)) if name and terms]
    searches = [] if result.by_hand and work.url else [(name, _SEARCHES[name].format(terms)) for name in services]
    cited = [link for link in own_links(work) if link[1] not in dict(record).values()]
    return [*record, *cited, *searches]
