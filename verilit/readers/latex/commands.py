"""What common commands and environments leave in the running text."""

import re
from functools import lru_cache

from verilit.readers.tex_text import latex_to_text

BREAK = "\n\n"
ACCENTS = frozenset(f"\\{accent}" for accent in "'`^\"~=.uvHckrdbt")
DISPLAYED_MATHS = re.compile(r"(?:equation|align(?:at)?|flalign|gather|multline|eqnarray|displaymath|dmath)\*?")
TABLES = re.compile(r"(?:tabular[xy]?|longtable|deluxetable|tabu|array)\*?")
ENVIRONMENT_ARGUMENTS = {"tabular": 1, "tabularx": 2, "tabular*": 2, "longtable": 1, "minipage": 1, "array": 1}


def _shapes(shape: str, names: str) -> dict[str, str]:
    return {f"\\{name}": shape for name in names.split()}


# What a command prints, where "%1" is its first argument and "%-2" says that it takes two, printing neither.
# The arguments of a command that is not here are read as text.
SHAPES = {
    **_shapes("%-1", "label index vspace hspace includegraphics color pagestyle thispagestyle bibliographystyle"),
    **_shapes("%-1", "citestyle setcitestyle hypersetup phantom vphantom hphantom cline cmidrule rowcolor cellcolor"),
    **_shapes("%-1", "noopsort selectlanguage BibitemShut bibitemStop urlstyle documentclass nomenclature"),
    **_shapes("%-1", "deleted sout st lstset tikzset showISSN showCODEN showLCCN bibAnnote"),
    **_shapes("%-1", "APACinsertmetastar"),
    **_shapes("%-2", "setlength addtolength setcounter addtocounter defcitealias rule bibAnnoteFile markboth"),
    **_shapes("%-3", "newenvironment renewenvironment definecolor addcontentsline"),
    **_shapes("%-5", "DeclareCiteCommand"),
    **_shapes("%2", "textcolor colorbox foreignlanguage scalebox raisebox parbox hyperlink hypertarget bibfield"),
    **_shapes("%3", "multicolumn multirow resizebox"),
    **_shapes("%1%-2", "texorpdfstring replaced"),
    **_shapes("#%-1", "ref pageref autoref cref Cref vref nameref subref"),
    **_shapes("(#)%-1", "eqref"),
    **_shapes("%1", "hyperref mbox makebox added"),
    **_shapes("“%1”", "enquote mkbibquote"),
    **_shapes("(%1)", "citetext"),
    **_shapes("%1/%2", "frac dfrac tfrac nicefrac sfrac"),
    **_shapes("%1 %2", "SI qty"),
    **_shapes("(%1%-3)", "APACrefYearMonthDay"),
    **_shapes("(%1)", "APACrefYear"),
    **_shapes("%1, %2(%3), %4", "APACjournalVolNumPages"),
    **_shapes("%2", "APACrefatitle APACrefbtitle APACaddressPublisher"),
    **_shapes("%1–%2 %3", "SIrange qtyrange"),
    **_shapes("√(%1)", "sqrt"),
    **_shapes("arXiv:%1", "arxiv showeprint"),
    **_shapes(" doi:%1 ", "doi"),
    **_shapes(" %1 ", "url"),
    **_shapes(f"{BREAK}%1{BREAK}", "part chapter section subsection subsubsection paragraph subparagraph title"),
    **_shapes(f"{BREAK}%1{BREAK}", "caption subcaption tablecaption tablecomments abstract keywords frametitle"),
}
SYMBOLS = {
    **_shapes(BREAK, "par maketitle hline toprule midrule bottomrule newpage clearpage printbibliography"),
    **_shapes(" ", ", ; : quad qquad newline linebreak enspace thinspace space hfill BBCQ"),
    **_shapes("", "( ) ! / - @ left right big Big bigg Bigg xspace protect relax unskip noindent centering"),
    **_shapes("–", "bibrangedash"),
    **_shapes(" ", "bibnamedelima bibnamedelimb bibnamedelimc bibnamedelimd bibnamedelimi"),
    **_shapes("%", "percent"),
    **_shapes("et al.", "etal BOthers BOthersPeriod"),
    **_shapes("&", "BBA"),
    **_shapes("ed.", "BEd"),
    **_shapes("Ed.", "BED"),
    **_shapes("Eds.", "BEDS"),
    **_shapes("In", "BIn"),
    **_shapes("pp.", "BPG BPGS"),
    **_shapes("Vol.", "BVOL"),
    **_shapes("and", "harvardand"),
    **_shapes(". ", "BPBI"),
    **_shapes(".-", "BHBI"),
    **_shapes("(", "harvardyearleft"),
    **_shapes(")", "harvardyearright"),
    "\\ ": " ",
    "\\": " ",
    "\\eg": "e.g.",
    "\\ie": "i.e.",
    **{f"\\{name}": f" {name} " for name in ("log", "ln", "exp", "sin", "cos", "tan", "min", "max", "lim")},
}
# TeX reads a number or a length after these.
TAKES_A_LENGTH = frozenset({"\\penalty", "\\hskip", "\\vskip", "\\kern", "\\looseness", "\\spacefactor"})
LENGTH = re.compile(r"\s*=?\s*-?[\d.]+(?: ?(?:em|ex|pt|cm|mm|in)\b)?(?:\s*(?:plus|minus)\s*[\d.]+[a-z]{2,4})*")

_PUNCTUATION = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘"}
_LIGATURE = re.compile("|".join(_PUNCTUATION))


def is_within_a_sentence(environment: str) -> bool:
    return environment in ("quote", "quotation", "subequations", "math") or bool(DISPLAYED_MATHS.fullmatch(environment))


def typeset(text: str) -> str:
    return _LIGATURE.sub(lambda found: _PUNCTUATION[found[0]], text)


@lru_cache(maxsize=4096)
def symbol(command: str) -> str:
    """What a command prints without arguments: a letter, a sign, a journal's name, or nothing."""
    # With an argument, a command that is not known prints nothing rather than its name.
    return SYMBOLS.get(command, "" if "@" in command else latex_to_text(command + "{.}")[:-1])
