"""Stores a little of everything that this release can store, as VERSION.zip beside this file.

    python tests/releases/make_home.py FOLDER

Run it once for a release that changes a stored format, with the models installed. FOLDER must be new, and its path
ends up in the archive. Every paper in it is invented.
"""

import shutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from fake_services import FakeServices, crossref_record
from library_samples import entry, published_pdf, write_bib
from verilit import __version__
from verilit.settings import Settings
from verilit.workspace import Workspace

folder = Path(sys.argv[1])
folder.mkdir(parents=True)
published_pdf(folder / "papers" / "tides.pdf")
kept_reply = entry(
    "worms", "Tidal memory in the burrows of estuarine lugworms", "Ada Quillfeather", doi="10.9001/tidal"
)
write_bib(folder / "refs.bib", entry(), kept_reply, entry("almanac", "An almanac of invented tides", year=1990))
draft = folder / "draft.md"
draft.write_text("---\nbibliography: refs.bib\n---\nHarbour clocks run slow [@quill2019]. See [@worms; @almanac].\n")

workspace = Workspace(folder / "home", offline=True)
workspace.change_settings({"theme": "light", "services.keep_replies_days": 45})
workspace.add_snapshot(write_bib(folder / "journal.bib", entry()), complete=True)
workspace.add(folder / "papers", folder / "refs.bib")
with FakeServices() as fake:
    fake.crossref.append(
        crossref_record(authors=[("Quillfeather", "Ada")], venue="Journal of Invented Harbour Studies")
    )
    Workspace(workspace.home, settings=Settings(sources=("crossref",), services=fake.settings())).check(draft)
review = workspace.check(draft)
workspace.check_claims(review)
workspace.decide(draft, review.references[-1], note="On my shelf")
workspace.mark_question(workspace.ask("tidal clocks", session="clocks"), answerable=True)
workspace.refine("clocks", "exclude", "harbours")
shutil.rmtree(workspace.home / "chroma")  # it is rebuilt, and its files hold stray bytes of memory
shutil.make_archive(str(Path(__file__).with_name(__version__)), "zip", folder)
