"""Reads what a YAML header says about citing."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import yaml

from verilit.core.draft import Problem, Reference
from verilit.readers.csl import work_from_csl

_MAX_VALUES_AN_ENTRY = 50_000  # aliases can make a short header unfold without end
_BIBLIOGRAPHY_LINES = re.compile(r"^bibliography\s*:.*(?:\n[ \t-].*)*", re.M)


@dataclass(slots=True)
class Header:
    bibliographies: list[tuple[str, int]] = field(default_factory=list)  # each text with its line
    nocite: list[tuple[str, int]] = field(default_factory=list)
    abstracts: list[tuple[str, int]] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def read_header(text: str, file: str, line: int = 1) -> Header:
    """Also reads a project's settings, and a bibliography in CSL YAML."""
    header = Header()
    try:
        root = next(yaml.compose_all(text.expandtabs(2), yaml.SafeLoader), None)
        if isinstance(root, yaml.SequenceNode):
            header.references += _references(root, file, line)
        for name, value in root.value if isinstance(root, yaml.MappingNode) else ():
            if name.value == "references":
                header.references += _references(value, file, line)
            texts = {"bibliography": header.bibliographies, "nocite": header.nocite, "abstract": header.abstracts}
            if isinstance(name, yaml.ScalarNode) and name.value in texts:
                texts[name.value] += _texts(value, line)
    except (yaml.YAMLError, RecursionError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or "it is too intricate, or has a control character"
        message = f"This YAML is not valid ({cause}), so only its bibliography's name was read. Correct it."
        header.problems.append(Problem(file, line + (mark.line if mark else 0), message, "warning"))
        named = "".join(_BIBLIOGRAPHY_LINES.findall(text))
        header.bibliographies = [(path, line) for path in re.split(r"[\s\"'\[\],]+", named) if "." in path[1:-1]]
    return header


def _texts(node: yaml.Node, line: int) -> Iterator[tuple[str, int]]:
    for item in node.value if isinstance(node, yaml.SequenceNode) else [node]:
        if isinstance(item, yaml.ScalarNode) and item.value:
            yield item.value, line + item.start_mark.line + (item.style in ("|", ">"))


def _references(node: yaml.Node, file: str, line: int) -> Iterator[Reference]:
    seen = set()
    for entry in node.value if isinstance(node, yaml.SequenceNode) else ():
        if isinstance(entry, yaml.MappingNode) and id(entry) not in seen:
            seen.add(id(entry))
            item = _value(entry, count())
            if isinstance(key := item.get("id"), str):
                raw = json.dumps(item, ensure_ascii=False)
                yield Reference(key, work_from_csl(item), raw, file, line + entry.start_mark.line)


def _value(node: yaml.Node, counter: Iterator[int]) -> Any:
    if next(counter) > _MAX_VALUES_AN_ENTRY:
        raise OverflowError
    if isinstance(node, yaml.MappingNode):
        return {str(_value(name, counter)): _value(value, counter) for name, value in node.value}
    return [_value(item, counter) for item in node.value] if isinstance(node, yaml.SequenceNode) else node.value[:5000]
