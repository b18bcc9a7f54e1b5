from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verilit.audit.question_file import read_questions
from verilit.core.errors import UnreadableFile

FILES = {
    "q.txt": "# mine\nnaps | a, @b\n\nash\tNo\ngulls\n",
    "q.csv": 'Question;Expected;Answerable\nnaps;"a;b";\nash;;no\n;;\ngulls\n',
    "q.json": '[{"question": "naps", "expected": ["a", "b"]}, {"question": "ash", "answerable": false}, "gulls"]',
    "q.jsonl": '{"question": "naps", "expected": "a,b"}\n{"question": "ash", "answerable": 0}\n{"question": "gulls"}',
}


def read(folder, name, text, encoding="utf-8"):
    (folder / name).write_text(text, encoding=encoding)
    return read_questions(folder / name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_every_format_says_the_same(tmp_path, name, encoding):
    own = read(tmp_path, name, FILES[name], encoding)
    found = [(each.text, each.expected, each.is_answerable) for each in own.questions]
    assert found == [("naps", ("a", "b"), True), ("ash", (), False), ("gulls", (), True)]
    assert (own.unmarked, own.problems) == ({"gulls"}, ())


def test_each_bad_row_is_named_by_its_line(tmp_path):
    own = read(
        tmp_path, "q.csv", "question,answerable,expected,hidden\nnaps,perhaps\nash,no,a\ngulls,,a,a\ntrees,yes\n"
    )
    assert [each.text for each in own.questions] == ["trees"]
    assert [problem.line for problem in own.problems] == [2, 3, 4]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [("q.csv", "naps,yes", "name the columns"), ("q.json", "[\n{", "q.json:2"), ("q.txt", "\n", "no usable question")],
)
def test_an_unusable_file_says_why(tmp_path, name, text, said):
    with pytest.raises(UnreadableFile, match=said):
        read(tmp_path, name, text)


@given(st.sampled_from(list(FILES)), st.integers(0, 110), st.text('"{}[],;|\n\r\\0a:', max_size=6))
def test_a_damaged_file_is_read_or_refused(tmp_path, name, place, damage):
    with suppress(UnreadableFile):
        own = read(tmp_path, name, FILES[name][:place] + damage + FILES[name][place + 2 :])
        assert own.questions and all(each.text.strip() for each in own.questions)
