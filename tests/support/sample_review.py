"""A small draft, and a snapshot to check it against. All of it is invented."""

import pytest

from verilit.workspace import Workspace

JOURNAL = "Journal of Invented Results"
RECORDS = f"""
@article{{a, author = {{Quill, Ada and Núñez, Bo}}, title = {{Tidal memory in the burrows of estuarine lugworms}},
  journal = {{{JOURNAL}}}, year = 2019, volume = 12, pages = {{101--109}}, doi = {{10.9001/tidal_1}}}}
@article{{b, author = {{Okafor, Ben}}, title = {{Winter drift of harbour clocks in northern ports}},
  journal = {{{JOURNAL}}}, year = 2019, volume = 12, pages = {{110--118}}, doi = {{10.9001/drift}}}}
@article{{c, author = {{Imrie, Cal}}, title = {{Salt \\& pepper moths: 50\\% of DNA in lighthouse populations}},
  journal = {{{JOURNAL}}}, year = 2019, volume = 12, pages = {{119--130}}, doi = {{10.9001/moths}}}}
@inproceedings{{d, author = {{Grieg, Dag and Eklund, Eva}}, title = {{Counting gulls with very small cameras}},
  booktitle = {{Conference on Invented Seabirds}}, year = 2020, pages = {{5--12}}}}
"""
BIBLIOGRAPHY = f"""% Kept by hand.
@article{{worms,
  author  = {{Quill, Ada and N{{\\'u}}{{\\~n}}ez, Bo}},
  title   = {{Tidal memory in the burrows of estuarine lugworms}},
  journal = {{{JOURNAL}}},
  year    = 2016, % from memory
}}

@article{{clocks, author = "Okafor, Ben", title = "Winter drift of harbour clocks in northern ports",
\tjournal = "{JOURNAL}", year = "2019"}}

@article{{ghost,
  author = {{Nobody, Nell}},
  title = {{Summer drift of harbour bells in northern ports}},
  journal = {{{JOURNAL}}}, year = 2019
}}

@book{{almanac, author = {{Dunmore, Di}}, title = {{An almanac of invented tides}}, year = 1990}}
"""
DRAFT = """---
bibliography: refs.bib
---

Lugworms remember the tide [@worms]. Harbour clocks drift in winter [@clocks], and bells in summer [@ghost].
Tides are tabulated [@almanac].
"""


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "records.bib").write_text(RECORDS, encoding="utf-8")
    opened = Workspace()
    opened.add_snapshot(tmp_path / "records.bib", name="invented", complete=True)
    return opened


@pytest.fixture
def bibliography(tmp_path):
    path = tmp_path / "refs.bib"
    path.write_bytes(BIBLIOGRAPHY.encode())
    return path


@pytest.fixture
def draft(bibliography):
    path = bibliography.with_name("draft.md")
    path.write_text(DRAFT, encoding="utf-8")
    return path
