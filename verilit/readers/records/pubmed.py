"""PubMed's XML, as in its baseline files and from `efetch`."""

import re
from collections.abc import Iterator

from verilit.core.names import Person
from verilit.core.work import Kind, Notice, NoticeKind, Work
from verilit.readers.records import _fields as fields
from verilit.readers.records._xml import Element, at, content, elements

PUBMED_TAGS = ("PubmedArticle", "PubmedBookArticle")

_NOTICES = {
    "RetractionIn": NoticeKind.RETRACTION,
    "ExpressionOfConcernIn": NoticeKind.CONCERN,
    **dict.fromkeys(["ErratumIn", "CorrectedandRepublishedIn", "RetractedandRepublishedIn"], NoticeKind.CORRECTION),
}
_NOTICE_TYPES = {"Retraction of Publication", "Retraction Notice", "Published Erratum", "Expression of Concern"}
# The catalogue tells namesakes apart: "Science (New York, N.Y.)", "Pain medicine : the official journal of…".
_QUALIFIER = re.compile(r" \(| [:=] ")


def pubmed_works(document: str) -> Iterator[Work]:
    """Raises ValueError if the XML is broken."""
    return map(pubmed_work, elements([document], PUBMED_TAGS))


def pubmed_work(record: Element) -> Work:
    article = record.find("MedlineCitation/Article")
    if article is None:
        return _book_work(record)
    types = {content(kind) for kind in article.iterfind("PublicationTypeList/PublicationType")}
    kind = Kind.NOTICE if types & _NOTICE_TYPES else Kind.PREPRINT if "Preprint" in types else Kind.ARTICLE
    title, marked = fields.strip_retracted(_title(article, "ArticleTitle"))
    original = _title(article, "VernacularTitle")
    notices = _notices(record)
    retracted = kind is not Kind.NOTICE and (marked or "Retracted Publication" in types)
    if retracted and not any(notice.kind is NoticeKind.RETRACTION for notice in notices):
        notices += (Notice(NoticeKind.RETRACTION),)
    year = fields.year(at(article, ".//PubDate/Year") or at(article, ".//PubDate/MedlineDate"))
    journal = at(article, "Journal/Title")
    venue = _QUALIFIER.split(journal)[0] if journal else None
    names = [journal, at(article, "Journal/ISOAbbreviation"), at(record, "MedlineCitation/*/MedlineTA")]
    return Work(
        title=title or original,
        authors=_people(article, "AuthorList/Author"),
        year=year,
        venue=venue,
        kind=kind,
        more_authors=article.find("AuthorList[@CompleteYN='N']") is not None,
        other_titles=fields.others([original], title or original),
        other_years=fields.others([fields.year(at(article, "ArticleDate/Year"))], year),
        other_venues=fields.others(names, venue),
        volume=at(article, "Journal/JournalIssue/Volume"),
        issue=at(article, "Journal/JournalIssue/Issue"),
        pages=at(article, "Pagination/MedlinePgn"),
        doi=fields.doi(
            at(record, "PubmedData/ArticleIdList/ArticleId[@IdType='doi']")
            or at(article, "ELocationID[@EIdType='doi']")
        ),
        pmid=at(record, "MedlineCitation/PMID"),
        abstract=_abstract(article),
        keywords=fields.others(map(content, record.iter("Keyword", "DescriptorName")), None),
        notices=notices,
    )


def _book_work(record: Element) -> Work:
    book = record.find("BookDocument")
    if book is None:
        return Work()
    chapter, title = _title(book, "ArticleTitle"), _title(book, "Book/BookTitle")
    year = fields.year(at(book, "Book/PubDate/Year"))
    revised = [fields.year(at(book, f"{date}/Year")) for date in ("ContributionDate", "DateRevised")]
    return Work(
        title=chapter or title,
        authors=_people(book, ".//AuthorList[@Type='authors']/Author"),
        year=year,
        venue=title if chapter else None,
        kind=Kind.CHAPTER if chapter else Kind.BOOK,
        editors=_people(book, ".//AuthorList[@Type='editors']/Author"),
        other_years=fields.others(revised, year),
        publisher=at(book, "Book/Publisher/PublisherName"),
        pmid=at(book, "PMID"),
        abstract=_abstract(book),
    )


def _title(element: Element, path: str) -> str | None:
    title = (at(element, path) or "").removesuffix(".")
    if title.startswith("[") and title.endswith("]"):  # a translation
        title = title[1:-1].removesuffix(" (author's transl)")
    return title if title and title != "Not Available" else None


def _people(element: Element, path: str) -> tuple[Person, ...]:
    return tuple(
        Person(family, at(author, "ForeName") or at(author, "Initials") or "")
        for author in element.iterfind(path)
        if author.get("ValidYN") != "N" and (family := at(author, "LastName") or at(author, "CollectiveName"))
    )


def _abstract(element: Element) -> str | None:
    return " ".join(filter(None, map(content, element.iterfind("Abstract/AbstractText")))) or None


def _notices(record: Element) -> tuple[Notice, ...]:
    notices = []
    for link in record.iterfind("MedlineCitation/CommentsCorrectionsList/CommentsCorrections"):
        if kind := _NOTICES.get(link.get("RefType")):
            source = at(link, "RefSource")
            notices.append(Notice(kind, fields.text(fields.year(source)), fields.doi(source)))
    return tuple(notices)
