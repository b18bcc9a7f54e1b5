"""Prints works in made-up styles, mixed from the habits of real ones, with every field marked."""

import random
import re
from dataclasses import replace

from verilit.core.names import Person
from verilit.core.work import Kind, Work
from verilit.readers.printed.tagger import Segment

# A layout lists fields in order: Authors, Year, Title, Source. What follows a letter is printed after its field.
_LAYOUTS = {
    "A (Y). T. S.": 10, "A (Y) T. S": 5, "A. Y. T. S.": 12, "A, Y. T. S.": 4, "A (Y): T. S.": 1, "A (Y), T, S.": 1,
    "A. Y T. S.": 2, "A Y, T, S": 1, "A. Y. “T.” S.": 3, "A (Y) ‘T’, S.": 2, "A (Y). “T”. S.": 2, "A (Y), “T”, S.": 1,
    "A. T. S.": 24, "A, “T,” S.": 8, "A. “T.” S.": 3, "A. “T”. S.": 2, "A, ‘T’, S.": 1, "A, T, S.": 9, "A, T. S.": 3,
    "A: T. S": 5, "A: T, S.": 3, "A, S.": 6, "A. S.": 1, "A Y, S": 4, "A, Y, S": 1, "A (Y) S.": 1, "A. Y. S.": 1,
    "“T” by A (Y). S.": 1, "“T” (Y) – A, S": 1, "“T” – A (Y), S": 1, "T (Y) by A. S.": 1, "T by A, S": 1,
    "“T” (A, Y)": 1, "T (A, Y)": 0.5, "“T” A, S.": 1, "A Y S": 1, "A Y T S": 0.5, "A (Y) – T": 0.5, "A (Y). T.": 1, "A, “T” (Y)": 1, "T. A. S.": 0.5,
}  # fmt: skip
# Journal, Container, Volume, Issue (N), Pages, Editors, Publisher (B), Location, Month, series (R), then whole phrases.
_ARTICLE = (
    "{J}, {V}({N}), {P}", "{J} {V}({N}):{P}", "{J} {V}, {P}", "{J} {V}: {P}", "{J}, {V}({N}):{P}", "{J} {V} ({N}): {P}",
    "{J}, {V}, {P}", "{J}. {V}, {P}", "{J}, {V}({N}), pp. {P}", "{J} {V}:{P}", "{J}, Vol. {V} No. {N}, pp. {P}", "{J}",
    "{J} {V} {P}", "{J} {V}, {N} ({M} {Y}), {P}", "{J} {V}, {N}, Article {P} ({Y}), 29 pages",
)  # fmt: skip
_DATED_ARTICLE = (
    "{J}. {Y};{V}({N}):{P}", "{J} {Y};{V}:{P}", "{J}. {Y} {M} 12;{V}({N}):{P}", "{J} {Y}; {V}: {P}", "{J} {V}, {P} ({Y})",
    "{J}, vol. {V}, no. {N}, pp. {P}, {M} {Y}", "{J}, {V}({N}):{P}, {Y}", "{J} {Y}, {V}, {P}", "{J}, {Y}, {V}, {P}",
    "{J} {V} ({Y}) {P}", "{J} {V}({N}), {P} ({Y})", "{J} {V}, no. {N} ({Y}): {P}", "{J}, {V}, {P}, {Y}", "{J}, {Y}",
    "{J}. {Y} {M} {N};{V}:{P}", "{J}. {Y} {M};{V}({N}):{P}. Epub 2018 {M} 3", "{J} {V} ({N}) ({Y}) {P}", "{J}, vol. {V}, no. {N}, {Y}, pp. {P}", "In: {J} {V}.{N} ({Y}), pp. {P}", "{J} ({Y})",
    "{J}, vol. {V}, Article ID {P}, 9 pages, {Y}", "{J} {V} ({Y}), no. {N}, {P}", "{J} [Internet]. {Y} {M};{V}({N}):{P}",
)  # fmt: skip
_PAPER = (
    "In {C}, pages {P}, {L}. {B}", "In {C} (pp. {P}). {B}", "In {E} (Eds.), {C} (pp. {P}). {B}", "In {C}", "{C}",
    "In: {E} (eds) {C}. {B}, {L}, pp {P}", "In {C} ({L}) ({R}), {E} (Eds.). {B}, {L}, {P}", "{C}, {P}", "In {C}. {P}",
    "In {C}, edited by {E}, {P}. {L}: {B}", "in {C}, pp. {P}", "Paper presented at the {C}, {L}",
)  # fmt: skip
_DATED_PAPER = (
    "In {C}, pages {P}. {B}, {Y}", "In {C}, {Y}", "in {C}, {Y}, pp. {P}", "In: {C}. pp. {P}. {B} ({Y})", "{C}, {Y}",
    "In {E}, editors, {C}, volume {V} of {R}, pages {P}, {L}, {M} {Y}. {B}", "In {C}, pp. {P}, {Y}", "{C} {Y}",
    "In: {E} (eds.) {C}. {R}, vol. {V}, pp. {P}. {B}, {L} ({Y})", "in: {E} (Eds.), {C}, {B}, {L}, {Y}, pp. {P}",
    "In: {E}, editors. {C}. {L}: {B}; {Y}. p. {P}", "In {C}, {L}, {M} {Y}; pp. {P}", "In: {C}.; {Y}:{P}", "In {C}; {E}, Eds.; {B}: {L}, {Y}; pp. {P}", "in {C} {P} ({B}, {Y})", "{C} ({Y})",
)  # fmt: skip
_SOURCES = {
    Kind.ARTICLE: (_ARTICLE, _DATED_ARTICLE),
    Kind.CONFERENCE: (_PAPER, _DATED_PAPER),
    Kind.PREPRINT: (
        ("arXiv preprint arXiv:{X}", "arXiv:{X} [cs.CL]", "{J}, abs/{X}", "Preprint, arXiv:{X}", "{J}", "arXiv. {U}"),
        ("arXiv preprint arXiv:{X}, {Y}", "{J}, abs/{X}, {Y}", "{Y}, arXiv:{X}", "{Y}", "{Y}. URL {U}", "{J} ({Y})",
         "Preprint at {U} ({Y})", "arXiv e-prints, {M} {Y}", "arXiv:{X} ({Y})", "{J} {Y}, arXiv:{X}"),
    ),
    Kind.BOOK: (
        ("{B}", "{L}: {B}", "{B}, {L}", "2nd ed. {L}: {B}", "Ph.D. Dissertation. {I}", "PhD thesis, {I}, {L}"),
        ("{B}, {Y}", "{L}: {B}; {Y}", "{B}, {L}, {Y}", "({B}, {L}, {Y})", "{B} ({Y})", "3rd ed.; {B}: {L}, {Y}",
         "PhD thesis, {I}, {Y}", "Technical Report {V}, {I}, {M} {Y}", "volume {V} of {R}. {B}, {Y}"),
    ),
    Kind.WEB: (
        ("{U}", "Retrieved {M} 3, 2021, from {U}", "Available at: {U} (Accessed: 4 {M} 2022)", "R package version 1.2.0",
         "[Computer software]. {U}", "{B}. {U}", "{U}. Accessed 12 {M} 2023", "GitHub repository, {U}", "{U}",
         "{W}. {U}", "{W}. https://doi.org/{D}"),
        ("{U}, {Y}", "{Y}. [Online]. Available: {U}", "{Y}. URL: {U}", "{U}", "{U} ({Y})", "{U}, {Y}. Accessed: 2023-04-01",
         "Available online: {U} (accessed on 5 {M} 2020)", "{Y}. R package version 0.4.1", "{Y}. Available from: {U}",
         "[Internet]. {L}: {B}; {Y} [cited 2020 {M} 2]. Available from: {U}", "{U}, last accessed 2021/03/02",
         "{W}. {U}, {M} {Y}", "{W}, {Y}. {U}"),
    ),
}  # fmt: skip
_FIELD_OF = dict(zip("ATJCEYMVNPBIW", ["author", "title", "journal", "container", "editor", "date", "date"] + ["numbers"] * 3 + ["publisher"] * 3, strict=True))  # fmt: skip
_NAME_FORMS = (  # the first name, the others, what is between them, and before the last
    ("{f}, {i}", "{f}, {i}", ", ", (", & ", " & ", ", and ", " and ", ", ")),
    ("{f}, {d}", "{f}, {d}", ", ", (", ", " and ")),
    ("{f}, {d}", "{f}, {d}", "; ", ("; ", "; and ")),
    ("{f} {v}", "{f} {v}", ", ", (", ", ", ", " & ", " and ")),
    ("{f} {v}", "{f} {v}", ", ", (", ",)),
    ("{f} {i}", "{f} {i}", ", ", (", ", " and ")),
    ("{i} {f}", "{i} {f}", ", ", (", and ", " and ", ", ")),
    ("{d} {f}", "{d} {f}", ", ", (", and ", " and ", ", ")),
    ("{g} {f}", "{g} {f}", ", ", (", and ", " and ")),
    ("{g} {f}", "{g} {f}", ", ", (", and ", " and ", ", ")),
    ("{f}, {g}", "{g} {f}", ", ", (", and ", " and ")),
    ("{f}, {i}", "{i} {f}", ", ", (", and ", " and ")),
    ("{f}, {g}", "{f}, {g}", "; ", ("; ", " and ")),
)
_ORGANISATIONS = ["World Health Organization", "R Core Team", "OpenAI", "IPCC", "WHO", "FAO", "OECD", "European Commission", "United Nations", "Google", "Microsoft", "Centers for Disease Control and Prevention", "National Institute of Standards and Technology", "Planck Collaboration", "U.S. Census Bureau", "The GTEx Consortium", "American Psychiatric Association", "Ministry of Health", "Intel Corporation", "NVIDIA", "Office for National Statistics", "World Bank", "Anthropic", "Python Software Foundation", "Wikipedia contributors", "Eurostat"]
_ORGANISATION_FORMS = ("{} Team", "{} developers", "Committee on {}", "Ministry of {}", "{} Working Group", "The {} Project", "International Union for {}", "{} Association", "{} Inc.")  # fmt: skip
_PLACES = ["New York", "London", "Cambridge, MA", "Berlin, Heidelberg", "Vienna, Austria", "New York, NY, USA", "Cham", "Geneva", "Oxford, UK", "Online", "Vancouver, Canada", "Boca Raton, FL"]  # fmt: skip
_PUBLISHERS = ["Springer", "MIT Press", "Cambridge University Press", "Wiley", "ACM", "IEEE", "PMLR", "Routledge", "Association for Computational Linguistics", "Academic Press", "Curran Associates, Inc.", "Addison-Wesley", "Chapman and Hall/CRC", "O’Reilly Media", "Sage"]  # fmt: skip
_SCHOOLS = ("University of Oslo", "Stanford University", "MIT", "ETH Zurich", "Department of Physics, Kyoto University")
_SITES = ("Zenodo", "Medium", "GitHub", "The New York Times", "BBC News", "Wikipedia", "Figshare", "Research Blog")
_SERIES = ("LNCS", "Lecture Notes in Computer Science", "Proceedings of Machine Learning Research", "CHI ’19", "LIPIcs")
_MONTHS = ("Jan", "Feb.", "March", "Apr.", "May", "June", "Jul", "Aug.", "Sept.", "October", "Nov", "Dec.")
_SHORT_JOURNALS = ["ApJ", "MNRAS", "A&A", "AJ", "ApJS", "PASP", "Phys. Rev. D", "Phys. Rev. Lett.", "JHEP", "Nucl. Phys. B", "Nature", "Science", "Cell", "PLoS ONE", "eLife", "Astrophys. J.", "J. Am. Chem. Soc.", "Angew. Chem., Int. Ed.", "Proc. Natl. Acad. Sci. USA", "Lancet", "BMJ", "Proc. ACM Program. Lang.", "Ecology", "Neuron", "Bioinformatics"]  # fmt: skip
_ENDINGS = (" doi:{D}", " https://doi.org/{D}", " doi: {D}.", " DOI {D}", " URL {U}.", " {U}", " PMID: 12345678", " [CrossRef] [PubMed]", " (doi:{D})", " arXiv:{X}", " ISBN 978-0-12-345678-9.", " Available from: {U}")  # fmt: skip
_REMARKS = (" This paper introduces {T}.", " – A classic study of {T}.", " The authors show that it is key to {T}.", ": Explores {T}.", " — introduced {T}")  # fmt: skip
_SMALL_WORDS = frozenset(["a", "an", "the", "of", "for", "and", "in", "on", "to", "with", "from", "by", "at", "via", "as", "or"])


class Printer:
    def __init__(self, works: list[Work], seed: int) -> None:
        self._works = works
        self._random = random.Random(seed)

    def print(self, work: Work) -> list[Segment]:
        if self._chance(0.05):
            return self._print_chinese_standard(work)
        layout = self._random.choices(list(_LAYOUTS), list(_LAYOUTS.values()))[0]
        if "T" in layout and self._chance(0.25):
            work = self._recast(work)
        source = self._pick(_SOURCES[work.kind]["Y" not in layout])
        template = re.sub("[ATY]", r"{\g<0>}", layout).replace("S", source)
        if not work.authors:
            template = re.sub(r"^\{A\}[.,:] (?=\W?\{T)", "", template)
        if self._chance(0.3):
            template += self._pick(_ENDINGS)
        elif self._chance(0.25 if layout[0] != "A" else 0.02):
            template += self._pick(_REMARKS).replace("{T}", "{Z}")
        if self._chance(0.15):
            template = re.sub("[“”]", '"', template)
        return _fill(template, self._values(work, has_title="T" in layout))

    def _recast(self, work: Work) -> Work:
        """The metadata holds few books, preprints and web pages, so papers stand in for them."""
        kind = self._pick((Kind.PREPRINT, Kind.BOOK, Kind.WEB))
        work = replace(work, kind=kind, venue=self._pick(("CoRR", "arXiv", "bioRxiv", "ArXiv")))
        if kind is not Kind.PREPRINT and self._chance(0.5):
            work.title = self._phrase(7)
        if self._chance({Kind.WEB: 0.6, Kind.BOOK: 0.2}.get(kind, 0.05)):
            work.authors = () if kind is Kind.WEB and self._chance(0.4) else (Person(self._organisation()),)
        return work

    def _phrase(self, longest: int) -> str:
        words = (self._pick(self._works).title or "").split()[: self._random.randint(1, longest)]
        while len(words) > 1 and words[-1].lower() in _SMALL_WORDS:
            words.pop()
        return " ".join(words).rstrip(":,.")

    def _organisation(self) -> str:
        if self._chance(0.5):
            return self._pick(_ORGANISATIONS)
        name = self._pick(_ORGANISATION_FORMS).format(self._phrase(3).replace(":", "").title())
        return f"{name} ({''.join(filter(str.isupper, name))})" if self._chance(0.2) else name

    def _values(self, work: Work, *, has_title: bool) -> dict[str, str]:
        other = self._pick(self._works)
        first_page = self._random.randint(1, 2500)
        pages = work.pages or f"{first_page}-{first_page + 11}"
        form = self._pick(_NAME_FORMS)
        return {
            "A": self._names(work.authors or (Person("Anonymous"),), form),
            "E": self._names(other.authors[:3], self._pick((form, _NAME_FORMS[6], _NAME_FORMS[8]))),
            "T": self._title(work.title or "", other.title or ""),
            "Z": (other.title or "").lower(),
            "J": self._journal(work, has_title),
            "C": self._container(work, other),
            "Y": f"{self._random.randint(1975, 2026)}{self._pick('ab') if self._chance(0.04) else ''}",
            "V": work.volume or str(self._random.randint(1, 300)),
            "N": work.issue or str(self._random.randint(1, 12)),
            "P": pages.replace("-", self._pick("––-")) if has_title or self._chance(0.3) else pages.partition("-")[0],
            "B": self._pick(_PUBLISHERS) if self._chance(0.8) else self._organisation(),
            "I": self._pick(_SCHOOLS),
            "W": self._pick(_SITES),
            "L": self._pick(_PLACES),
            "M": self._pick(_MONTHS),
            "R": self._pick(_SERIES),
            "D": "10.1000/example.1",
            "U": "https://example.org/a",
            "X": "2101.01234",
        }

    def _names(self, people: tuple[Person, ...], form: tuple[str, str, str, tuple[str, ...]]) -> str:
        first, others, between, before_last = form
        shown = people[: self._pick((1, 3, 6, 12, 12, 12))]
        if shown and self._chance(0.04):
            shown = (
                Person(f"{self._pick(('Van den', 'van der', 'de', 'De La', 'von'))} {shown[0].family}", shown[0].given),
                *shown[1:],
            )
        names = [_name(person, others if place else first) for place, person in enumerate(shown)]
        if self._chance(0.03):
            names = [name.upper() for name in names]
        if len(shown) < len(people):
            return between.join(names) + self._pick(
                (" et al.", ", et al.", " et al.", " et al", " et. al.", ", and others", " and collaborators")
            )
        return between.join(names[:-1]) + self._pick(before_last) * (len(names) > 1) + names[-1]

    def _title(self, title: str, other: str) -> str:
        if self._chance(0.1):  # these are the titles that pass for names
            first, second = self._phrase(2), self._phrase(2)
            title = self._pick(
                (first, f"{first} and {second}", f"{first}, {second}, and {self._phrase(2)}", f"{first} C")
            )
            title += self._pick(("", f": {other}", f" {other.split()[-1]}"))
        if self._chance(0.45):
            title = re.sub(r"(?<=[^:?.][ -])[A-Z](?=[a-z]+\b)", lambda letter: letter[0].lower(), title)
        elif self._chance(0.2):
            title = " ".join(word if word in _SMALL_WORDS else word[0].upper() + word[1:] for word in title.split())
        if self._chance(0.12):
            title = title.replace(": ", self._pick(("? ", "? ", "! ", ". ", ". Part I. ", " - ", ". II. ")), 1)
        elif self._chance(0.03):
            title += "?"
        elif self._chance(0.02):
            title = f"{title}, {' '.join(other.lower().split()[:2])}, and {other.split()[-1].lower()}"
        return title

    def _journal(self, work: Work, has_title: bool) -> str:
        if work.kind is Kind.ARTICLE and self._chance(0.1 if has_title else 0.5):
            return self._pick(_SHORT_JOURNALS)
        name = work.venue or ""
        if self._chance(0.5) or " " not in name:
            return name.capitalize() if self._chance(0.08) else name
        if work.other_venues and self._chance(0.6):
            return work.other_venues[0]
        stop = self._pick(".. ").strip()
        words = [word for word in name.replace("Journal", "J" + stop).split() if word.lower() not in _SMALL_WORDS]
        return " ".join(re.sub(r"(?<=\w{3}[^aeiou])[aeiou]\w{2,}$", stop, word) for word in words)

    def _container(self, work: Work, other: Work) -> str:
        name = work.venue or ""
        acronym = re.search(r"\b(?!IEEE|ACM|USA)[A-Z]{3,7}\b|NeurIPS", name)
        if acronym and self._chance(0.3):
            return self._pick(("", "", "Proc. ", "Proceedings of ")) + acronym[0]
        if self._chance(0.15):
            return " ".join((other.title or "").split()[:6])  # an edited book
        return name if self._chance(0.2) else name.partition(",")[0]

    def _print_chinese_standard(self, work: Work) -> list[Segment]:
        values = self._values(work, has_title=True)
        values["A"] = self._names(work.authors, ("{f} {s}", "{f} {s}", ", ", (", ",))).upper().replace("ET AL", "et al")
        template = self._pick((
            "{A}. {T}[J]. {J}, {Y}, {V}({N}): {P}.", "{A}. {T}[J]. {J}, {Y}, {V}: {P}.", "{A}. {T}[M]. {L}: {B}, {Y}: {P}.",
            "{A}. {T}[C]//{C}. {L}: {B}, {Y}: {P}.", "{A}. {T}[D]. {L}: {I}, {Y}.", "{A}, {Y}. {T}[J]. {J}, {V}({N}): {P}.",
            "{A}. {T}[EB/OL]. ({Y}-03-04)[2023-05-06]. {U}.", "{A}. {T} [J]. {J}, {Y}({N}): {P}.",
            "{A}. ({Y}). {T}. {J}, {V}({N}), {P}.", "{A}: 《{T}》, 《{J}》{Y}年第{N}期.", "{A}. {T}. {J}, {Y}, {V}({N}): {P}.",
        ))  # fmt: skip
        if "《" in template or self._chance(0.55):
            # Only the length of a Chinese word is a feature, so any character will do.
            values |= {key: "文" * self._random.randint(3, 9) for key in "JCBI"} | {"L": "文文"}
            names = ["文" * self._random.randint(2, 3) for _ in work.authors[:3]] + ["等"] * (len(work.authors) > 3)
            values["A"] = self._pick((", ", ",", "，", "、")).join(names) if self._chance(0.9) else "文" * 9
            values["T"] = self._pick(
                ("", "", "", "文文 BERT ", "文文文、", "文文文文：")
            ) + "文" * self._random.randint(4, 20)
            if self._chance(0.5):
                template = template.replace(", ", self._pick(",，")).replace(". ", self._pick(".．")).replace(": ", ":")
        return _fill(template, values)

    def _pick(self, options):
        return self._random.choice(options)

    def _chance(self, share: float) -> bool:
        return self._random.random() < share


def _name(person: Person, form: str) -> str:
    if not person.given:
        return person.family
    letters = re.findall(r"(-?)([^\W\d_])[^\W\d_A-Z]*", person.given)
    dotted = "".join(f"{hyphen}{letter}." for hyphen, letter in letters)
    bare = [letter for _, letter in letters]
    spaced = re.sub(r"\.(?=\w)", ". ", dotted)
    return form.format(f=person.family, g=person.given, d=dotted, i=spaced, v="".join(bare), s=" ".join(bare))


def _fill(template: str, values: dict[str, str]) -> list[Segment]:
    """Words in the template go with the field that they announce, as they do in AnyStyle's data."""
    segments: list[Segment] = []
    parts = re.split(r"\{([A-Z])\}", template)
    for before, key in zip(parts[::2], [*parts[1::2], ""], strict=True):
        field = _FIELD_OF.get(key, "other")
        closing, loose, opening = re.fullmatch(
            r"([.,;:)”’\"》，．]*\s?(?:\(?[Ee]d(?:s|itors)\.?\)?[.,]? )?)(.*?)"
            r"((?:(?:[Ii]n:?|pp?\.?|pages|[Vv]ol(?:\.|ume)|[Nn]o\.|Article(?: ID)?|edited by) |[(“‘\"《])*)",
            before,
        ).groups()
        if segments:
            last = segments.pop()
            if last.text.endswith((".", "?", "!")) and (
                closing[:1] == "." or (closing[:1] == "," and last.text[-1] != ".")
            ):
                closing = closing[1:]
            segments.append(Segment(last.field, last.text + closing))
        else:
            opening = closing + opening
        segments += [Segment("other", loose), Segment(field, opening + values.get(key, ""))]
    return segments
