"""Where on the web a work can be looked up."""

from urllib.parse import quote, quote_plus

from verilit.core.draft import Reference

_SEARCHES = {
    "Google Scholar": "https://scholar.google.com/scholar?q={}",
    "Crossref": "https://search.crossref.org/search/works?from_ui=yes&q={}",
    "PubMed": "https://pubmed.ncbi.nlm.nih.gov/?term={}",
    "arXiv": "https://arxiv.org/search/?searchtype=all&query={}",
    "DBLP": "https://dblp.org/search?q={}",
    "WorldCat": "https://search.worldcat.org/search?q={}",
}


def doi_address(doi: str | None) -> str | None:
    return f"https://doi.org/{quote(doi, safe='/():;')}" if doi else None


def search_address(service: str, words: str) -> str:
    return _SEARCHES[service].format(quote_plus(words))


def words_to_search_for(reference: Reference) -> str:
    work = reference.work
    described = work.title or " ".join(filter(None, (work.venue, work.volume, work.pages))) or reference.raw
    return f"{described[:200]} {work.authors[0].family if work.authors else ''}".strip()
