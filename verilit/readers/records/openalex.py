"""OpenAlex's work records."""

from verilit.core.identifiers import find_arxiv_id
from verilit.core.names import parse_name
from verilit.core.work import Kind, Notice, NoticeKind, Work
from verilit.readers.records import _fields as fields
from verilit.readers.records._fields import Json, part, parts, text

_KINDS = {
    **dict.fromkeys(["article", "review", "letter", "editorial"], Kind.ARTICLE),
    **dict.fromkeys(["erratum", "retraction"], Kind.NOTICE),
    "conference-paper": Kind.CONFERENCE,
    "preprint": Kind.PREPRINT,
    "book": Kind.BOOK,
    "book-chapter": Kind.CHAPTER,
    "dissertation": Kind.THESIS,
    "report": Kind.REPORT,
    "dataset": Kind.DATASET,
    "software": Kind.SOFTWARE,
}
_MOST_AUTHORS_LISTED = 100


def openalex_work(record: Json) -> Work:
    location = part(record, "primary_location")
    source = part(location, "source")
    name, hosted_as = text(source.get("display_name")), source.get("type")
    kind = _KINDS.get(str(record.get("type")), Kind.OTHER)
    if kind is Kind.ARTICLE and hosted_as in ("conference", "repository"):
        kind = Kind.CONFERENCE if hosted_as == "conference" else Kind.OTHER
    doi = fields.doi(record.get("doi"))
    arxiv_id = find_arxiv_id(f"{doi} {location.get('landing_page_url')}")
    # A repository or a publisher's platform holds a copy; it is not where the work appeared.
    is_venue = hosted_as not in ("repository", "ebook platform", "book series")
    venues = fields.texts([name, location.get("raw_source_name")]) if is_venue else []
    venue = "arXiv" if arxiv_id else next(iter(venues), None)
    names = [
        text(author.get("raw_author_name")) or text(part(author, "author").get("display_name"))
        for author in parts(record.get("authorships"))
    ]
    authors = tuple(parse_name(name) for name in names if name)
    title = text(record.get("title")) or text(record.get("display_name"))
    if fields.is_retraction_notice(title, authors, venue):
        kind = Kind.NOTICE
    title, marked = (title, False) if kind is Kind.NOTICE else fields.strip_retracted(title)
    retracted = kind is not Kind.NOTICE and (marked or record.get("is_retracted") is True)
    biblio = part(record, "biblio")
    return Work(
        title=title,
        authors=authors,
        year=fields.year(record.get("publication_year")),
        venue=venue,
        kind=Kind.PREPRINT if arxiv_id else kind,
        more_authors=len(names) == _MOST_AUTHORS_LISTED,
        other_venues=fields.others(venues, venue),
        series=name if hosted_as == "book series" else None,
        publisher=text(source.get("host_organization_name")),
        volume=text(biblio.get("volume")),
        issue=text(biblio.get("issue")),
        pages=fields.page_range(biblio.get("first_page"), biblio.get("last_page")),
        doi=doi,
        arxiv_id=arxiv_id,
        pmid=(text(part(record, "ids").get("pmid")) or "").rstrip("/").rpartition("/")[2] or None,
        abstract=_abstract(part(record, "abstract_inverted_index")),
        notices=(Notice(NoticeKind.RETRACTION),) if retracted else (),
    )


def _abstract(index: Json) -> str | None:
    placed = [
        (place, word)
        for word, places in index.items()
        if isinstance(places, list)
        for place in places
        if isinstance(place, int)
    ]
    return text(" ".join(word for _, word in sorted(placed)))
