"""Invented entries, and ways to lay drafts out on the disk."""

import zipfile

BIB = """@article{okoro, author = {Okoro, Ada and Lind, Per}, title = {Moss on invented roofs}, year = 2020}
@article{lind, author = {Lind, Per}, title = {Lichen that never was}, year = 2019}
@book{sato, author = {Sato, Mei and Lind, Per and Okoro, Ada}, title = {Imaginary ferns}, year = 2018}
"""


def write_files(folder, files):
    """Returns the path of the first."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder / next(iter(files))


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def keys(draft):
    return [reference.key for reference in draft.references]


def errors(draft):
    return [(problem.line, problem.message) for problem in draft.problems if problem.severity == "error"]


def marked(citation):
    """The sentence, with its marker between guillemets."""
    start, end = citation.span
    return f"{citation.sentence[:start]}«{citation.sentence[start:end]}»{citation.sentence[end:]}"
