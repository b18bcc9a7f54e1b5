"""DataCite's DOI records, which include all of arXiv's and Zenodo's."""

from verilit.core.identifiers import ARXIV_DOI_PREFIX, doi_prefix, find_arxiv_id
from verilit.core.names import Person, parse_name
from verilit.core.work import Kind, Work
from verilit.readers.records import _fields as fields
from verilit.readers.records._fields import Json, part, parts, text
from verilit.readers.records.arxiv import arxiv_text

_KINDS = {
    "Preprint": Kind.PREPRINT,
    "JournalArticle": Kind.ARTICLE,
    "ConferencePaper": Kind.CONFERENCE,
    "Book": Kind.BOOK,
    "BookChapter": Kind.CHAPTER,
    "Dissertation": Kind.THESIS,
    "Report": Kind.REPORT,
    "Software": Kind.SOFTWARE,
    "Dataset": Kind.DATASET,
}
_PUBLICATION_DATES = ("Issued", "Available", "Submitted")


def datacite_work(record: Json) -> Work:
    record = part(record, "attributes") or record
    doi = fields.doi(record.get("doi"))
    arxiv_id = find_arxiv_id(doi) if doi and doi_prefix(doi) == ARXIV_DOI_PREFIX else None
    title, other_titles = _titles(record)
    year = fields.year(record.get("publicationYear"))
    dates = [date.get("date") for date in parts(record.get("dates")) if date.get("dateType") in _PUBLICATION_DATES]
    container = part(record, "container")
    editors = [person for person in parts(record.get("contributors")) if person.get("contributorType") == "Editor"]
    abstracts = [item for item in parts(record.get("descriptions")) if item.get("descriptionType") == "Abstract"]
    kind = _KINDS.get(str(part(record, "types").get("resourceTypeGeneral")), Kind.OTHER)
    return Work(
        title=arxiv_text(title) if arxiv_id else title,
        authors=_people(parts(record.get("creators"))),
        year=year,
        venue="arXiv" if arxiv_id else text(container.get("title")),
        kind=Kind.PREPRINT if arxiv_id else kind,
        editors=_people(editors),
        other_titles=other_titles,
        other_years=fields.others(map(fields.year, dates), year),
        publisher=text(record.get("publisher")) or text(part(record, "publisher").get("name")),
        volume=text(container.get("volume")),
        issue=text(container.get("issue")),
        pages=fields.page_range(container.get("firstPage"), container.get("lastPage")),
        doi=doi,
        arxiv_id=arxiv_id,
        url=text(record.get("url")),
        published_doi=_published_doi(record) if arxiv_id else None,
        abstract=text(abstracts[0].get("description")) if abstracts else None,
    )


def _titles(record: Json) -> tuple[str | None, tuple[str, ...]]:
    titles = [
        (item.get("titleType"), title) for item in parts(record.get("titles")) if (title := text(item.get("title")))
    ]
    names = [title for kind, title in sorted(titles, key=lambda pair: bool(pair[0])) if kind != "Subtitle"]
    subtitle = next((title for kind, title in titles if kind == "Subtitle"), None)
    title = fields.with_subtitle(names[0] if names else None, subtitle)
    return title, fields.others(names[1:], title)


def _people(records: list[Json]) -> tuple[Person, ...]:
    people = []
    for person in records:
        family, given = text(person.get("familyName")), text(person.get("givenName"))
        if family and given:
            people.append(Person(family, given))
        elif name := text(person.get("name")) or family:
            people.append(Person(name) if person.get("nameType") == "Organizational" else parse_name(name))
    return tuple(people)


def _published_doi(record: Json) -> str | None:
    links = [link for link in parts(record.get("relatedIdentifiers")) if link.get("relationType") == "IsVersionOf"]
    return next(filter(None, (fields.doi(link.get("relatedIdentifier")) for link in links)), None)
