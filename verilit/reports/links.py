"""Addresses at which a person can look a reference up."""

from urllib.parse import quote

from verilit.core.addresses import doi_address, search_address, words_to_search_for
from verilit.core.text import tidy
from verilit.core.verdicts import CheckedReference
from verilit.core.work import Kind, Work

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
        "DOI": doi_address(work.doi),
        "arXiv": work.arxiv_id and f"https://arxiv.org/abs/{quote(work.arxiv_id)}",
        "PMID": work.pmid and f"https://pubmed.ncbi.nlm.nih.gov/{quote(work.pmid, safe='')}/",
        "Its page": web_address(work.url),
    }
    return [(label, address) for label, address in addresses.items() if address]


def lookup_links(result: CheckedReference) -> list[tuple[str, str]]:
    """The record, what the entry itself points to, then searches. Only the reference's own fields are in them."""
    work = result.reference.work
    record = [("The record", address) for _, address in own_links(result.match.work)[:1]] if result.match else []
    terms = tidy(words_to_search_for(result.reference))
    services = [name for name in ("Google Scholar", "Crossref", _ALSO_SEARCHED.get(work.kind)) if name and terms]
    searches = [] if result.by_hand and work.url else [(name, search_address(name, terms)) for name in services]
    cited = [link for link in own_links(work) if link[1] not in dict(record).values()]
    return [*record, *cited, *searches]
