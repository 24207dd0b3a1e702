"""NIST response files."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import rsp_text, toy_digest

from athena.model.errors import InputError
from athena.verify.rsp import parse_rsp

MESSAGES = st.lists(st.binary(max_size=80), min_size=1, max_size=8)
HABITS = [
    str,
    str.upper,
    str.lower,
    lambda text: "#  CAVS 11.0\n[L = 32]\n\n" + text,
    lambda text: text.replace("\n\n", "\n").replace(" = ", "="),
    lambda text: text.replace(" = ", "\t=  ").replace("\n", "  \n"),
    lambda text: re.sub(r"([0-9a-f]{20})(?=[0-9a-f])", "\\1\n", text),
]


@given(MESSAGES, st.sampled_from(HABITS))
def test_what_is_written_is_read(messages, habit):
    vectors = parse_rsp(habit(rsp_text(messages)), "a.rsp").vectors
    assert [(v.message, v.digest) for v in vectors] == [(m, toy_digest(m)) for m in messages]


@given(MESSAGES, st.data())
def test_a_damaged_file_gives_an_error_or_only_true_messages(messages, data):
    text = rsp_text(messages)
    cut = text[: data.draw(st.integers(0, len(text)))]
    try:
        vectors = parse_rsp(cut, "a.rsp").vectors
    except InputError as error:
        assert re.match(r"a\.rsp:\d+: ", str(error))
    else:
        assert [vector.message for vector in vectors] == messages[: len(vectors)]


def test_messages_that_end_inside_a_byte_are_counted_as_skipped():
    file = parse_rsp("Len = 5\nMsg = 48\nMD = 0000\n\n" + rsp_text([b"a"]), "a.rsp")
    assert (len(file.vectors), file.skipped) == (1, 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# nothing\n", "1: no vectors"),
        ("Len = 1\nMsg = 6162\nMD = 00", "1: Len is 1 bits, but Msg has 16"),
        ("Len = 8\nMsg = 6g\nMD = 00", "2: Msg holds 'g'"),
        ("Len = 8\nMsg = 61\nMD = 000", "3: MD has an odd number of digits"),
        ("Len = 8\nMsg = 61\n\nLen = 8\nMsg = 62\nMD = 00", "1: this vector has no MD line"),
        ("Seed = 00\n", "1: 'Seed' is not a field of a hash vector"),
    ],
)
def test_errors_name_the_line(text, expected):
    with pytest.raises(InputError, match=re.escape(f"a.rsp:{expected}")):
        parse_rsp(text, "a.rsp")
