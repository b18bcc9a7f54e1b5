"""Finds a document's reference lists and splits them into entries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from verilit.readers.pdf.headings import is_caption, is_heading, opens_back_matter
from verilit.readers.pdf.lines import Line, usual_size
from verilit.readers.pdf.list_styles import Keyed, ListStyle, Numbered, detect_style, is_finished, label_number
from verilit.readers.printed.headings import is_references_heading, looks_like_reference

Entry = list[Line]

_SAMPLE_LINES = 40
_MOST_PAGES_OF_FLOATS = 6
_MOST_ENTRY_LINES = 120


@dataclass(slots=True)
class ReferenceList:
    heading: Line | None
    entries: list[Entry]


def find_reference_lists(lines: list[Line]) -> list[ReferenceList]:
    headings = [index for index, line in enumerate(lines) if _is_list_heading(line)]
    lists = []
    for start, end in pairwise([*headings, len(lines)]):
        if entries := _read_after_heading(lines[start + 1 : end]):
            lists.append(ReferenceList(lines[start], entries))
    lists = _with_sequels_joined(lists)
    listed = {line for found in lists for entry in found.entries for line in entry}
    lists += [ReferenceList(None, entries) for entries in _numbered_lists(lines, listed)]
    if not lists and (entries := _unnumbered_list(lines)):
        lists.append(ReferenceList(None, entries))
    return sorted(lists, key=lambda found: found.entries[0][0].page)


def _is_list_heading(line: Line) -> bool:
    text = line.text
    is_end_of_sentence = text[0].islower() and text.endswith(".")
    return len(text) < 50 and not is_end_of_sentence and is_references_heading(text)


def _with_sequels_joined(lists: list[ReferenceList]) -> list[ReferenceList]:
    """A numbered list may go on under a second heading, as after a paper's methods."""
    joined: list[ReferenceList] = []
    for found in lists:
        label = label_number(found.entries[0][0])
        if joined and label and label_number(joined[-1].entries[-1][0]) == (label[0], label[1] - 1):
            joined[-1].entries += found.entries
        else:
            joined.append(found)
    return joined


def _read_after_heading(lines: list[Line]) -> list[Entry]:
    """A note or a float may stand between the heading and the first entry."""
    first_label = next((index for index, line in enumerate(lines[:60]) if _is_first_label(line)), None)
    starts = [0] if first_label is None else [first_label, 0] if first_label < 6 else [0, first_label]
    breaks = [index for index, pair in enumerate(pairwise(lines[:30]), 1) if not _is_stacked(*pair)]
    for start in dict.fromkeys(starts + breaks[:3]):
        if start < len(lines) and _opens_list(lines[start:]):
            entries = _read_list(lines[start:])
            if _share_of_references(entries) >= (0.3 if start == first_label else 0.5):
                return entries
    return []


def _opens_list(lines: list[Line]) -> bool:
    first = lines[0]
    if label_number(first):
        return True
    return not (is_caption(first) or opens_back_matter(first) or _is_subheading(first, usual_size(lines[:10])))


def _is_stacked(above: Line, line: Line) -> bool:
    return 0 < (line.drop_from(above) or 0) < 1.5 * line.size


def _is_first_label(line: Line) -> bool:
    label = label_number(line)
    return label is not None and label[1] == 1


def _numbered_lists(lines: list[Line], listed: set[Line]) -> Iterator[list[Entry]]:
    """Lists without a heading, as physics journals print them."""
    has_list = bool(listed)
    for index, line in enumerate(lines):
        if line in listed or not _is_first_label(line) or not _has_reference_soon(lines, index):
            continue
        end = next((end for end in range(index, len(lines)) if lines[end] in listed), len(lines))
        entries = _read_list(lines[index:end])
        # Beside another list, footnotes with sources and an author's own publications are not references.
        least = 2 if line.text[0] == "[" else 10 if has_list else 3
        if len(entries) >= least and _share_of_references(entries) >= 0.6:
            listed.update(line for entry in entries for line in entry)
            yield entries


def _has_reference_soon(lines: list[Line], start: int) -> bool:
    labelled = [index for index in range(start, min(start + 25, len(lines))) if label_number(lines[index])]
    return any(looks_like_reference(_text(lines[first:end])) for first, end in pairwise(labelled[:5]))


def _unnumbered_list(lines: list[Line]) -> list[Entry]:
    best: list[Entry] = []
    index = 0
    while index < len(lines):
        line = lines[index]
        is_top = index == 0 or not _is_stacked(lines[index - 1], line) or not line.is_sized(lines[index - 1].size)
        if is_top and looks_like_reference(_text(lines[index : index + 3])) and _opens_list(lines[index : index + 10]):
            entries = _read_list(lines[index:])
            if len(entries) >= 3 and _share_of_references(entries) >= 0.7:
                best = max(best, entries, key=len)
                index = lines.index(entries[-1][-1], index)
        index += 1
    return best


def _read_list(lines: list[Line]) -> list[Entry]:
    """The entries of the list that starts at the first line."""
    size = usual_size(lines[:5])
    sample = _sample(lines, size)
    style = detect_style(sample, [line for line in lines[:5000] if line.is_sized(size)])
    is_labelled = isinstance(style, Numbered | Keyed)
    entries: list[Entry] = []
    has_ended = False  # as far as one can tell: only what is plainly more of the list resumes it
    for run in _runs(lines, _widest_drop(sample, style), size):
        if entries and run[0].page > entries[-1][-1].page + (1 if has_ended else _MOST_PAGES_OF_FLOATS):
            break
        if entries and (opens_back_matter(run[0]) or _is_subheading(run[0], size)):
            has_ended = True
            continue
        if is_caption(run[0]) or not (is_labelled or abs(usual_size(run) - size) < 0.12 * size):
            continue
        starts = style.starts(run, entries[-1] if entries else [])
        found = [run[start:end] for start, end in pairwise([*starts, len(run)])]
        if found and entries and not _belong(found, entries[-1], size, is_labelled=is_labelled, has_ended=has_ended):
            continue
        lead = run[: starts[0]] if starts else run
        if lead and entries and not has_ended and _is_sequel(lead, entries[-1], size, style, leads_on=bool(found)):
            entries[-1] += lead
        entries += found
        has_ended &= not found
    while not is_labelled and entries and not _may_be_reference(entries[-1]):
        entries.pop()
    return [entry[:_MOST_ENTRY_LINES] for entry in entries]


def _sample(lines: list[Line], size: float) -> list[Line]:
    sample = lines[:1]
    for line in lines[1:_SAMPLE_LINES]:
        if opens_back_matter(line) or _is_subheading(line, size):
            break
        if abs(line.size - size) < 0.12 * size:
            sample.append(line)
    return sample


def _widest_drop(sample: list[Line], style: ListStyle) -> float:
    """The most that a line of the list lies below the one before it."""
    drops = [line.drop_from(above) or 0 for above, line in pairwise(sample)]
    before_entries = sorted(drops[start - 1] for start in style.starts(sample, []) if start and drops[start - 1])
    usual = before_entries[(len(before_entries) - 1) // 2] if before_entries else min(filter(None, drops), default=0)
    return max(1.35 * usual, 1.7 * sample[0].size)


def _is_subheading(line: Line, size: float) -> bool:
    """Some styles print authors or titles in bold or in capitals, so those alone make no heading."""
    if line.size > 1.12 * size:
        return is_heading(line, size)
    is_plain_words = len(line.text) < 50 and not any(mark in line.text[4:] for mark in ".,;()0123456789")
    return is_plain_words and (line.bold or line.text.isupper()) and is_heading(line, size)


def _runs(lines: list[Line], widest_drop: float, size: float) -> Iterator[list[Line]]:
    """Stacks of lines. A heading, a caption, a wide gap or another column starts a new one."""
    run = lines[:1]
    least_drop = widest_drop
    for above, line in pairwise(lines):
        drop = line.drop_from(above)
        is_beside = line.page == above.page and abs(line.y - above.y) < 0.5 * size and 0 < line.left - above.right < 60
        if drop and drop <= widest_drop:
            is_spaced = drop > 1.15 * least_drop
            least_drop = min(least_drop, max(drop, size))
            is_other = _OTHER_SIZE < abs(line.size / above.size - 1) and not line.is_sized(size)
            is_break = opens_back_matter(line) or (
                is_spaced and (is_other or is_caption(line) or _is_subheading(line, size))
            )
        else:
            is_break = not is_beside
        if is_break or (
            len(run) == 1 and not drop is None and above is not lines[0] and _is_lone_heading(above, line, size)
        ):
            yield run
            run = []
        run.append(line)
    yield run


_OTHER_SIZE = 0.08


def _is_lone_heading(above: Line, line: Line, size: float) -> bool:
    return _is_subheading(above, size) and not opens_back_matter(above)


def _belong(found: list[Entry], last: Entry, size: float, *, is_labelled: bool, has_ended: bool) -> bool:
    """Whether what would be entries are more of the list, and not a float, a footnote or an appendix."""
    is_next = not has_ended and found[0][0].page <= last[-1].page + 1
    if is_labelled and is_next and (found[0][0].text[0] == "[" or found[0][0].is_sized(size) and len(found) > 2):
        return True
    share = _share_of_references(found)
    if has_ended:
        return share >= 0.6 and found[0][0].is_sized(size)
    if share >= 0.35:
        return True
    # One odd entry, or the start of one, may be all that fits before the column ends.
    return (
        is_next
        and len(found) <= 2
        and found[0][0].is_sized(size)
        and (is_labelled or _is_aligned(found[0][0], last[0]))
    )


def _is_aligned(line: Line, other: Line) -> bool:
    return abs(line.left - other.left) < 2


def _is_sequel(lead: list[Line], entry: Entry, size: float, style: ListStyle, *, leads_on: bool) -> bool:
    """Whether lines above a column's first entry finish the entry before it."""
    if abs(usual_size(lead) - size) > 0.12 * size:
        return False
    if leads_on:
        return True
    is_further_down = lead[0].drop_from(entry[-1]) is not None
    if is_further_down and (is_finished(entry) or lead[0].y - entry[-1].y > 3 * size):
        return False
    return len(lead) <= 8 and lead[0].page <= entry[-1].page + 1 and style.continues(lead[0], entry)


def _text(lines: Sequence[Line]) -> str:
    return " ".join(line.text for line in lines)


def _may_be_reference(entry: Entry) -> bool:
    return looks_like_reference(_text(entry)) or (len(entry) > 1 and is_finished(entry))


def _share_of_references(entries: list[Entry]) -> float:
    sample = entries[:: 1 + len(entries) // 8]
    return sum(looks_like_reference(_text(entry)) for entry in sample) / len(sample) if sample else 0.0
