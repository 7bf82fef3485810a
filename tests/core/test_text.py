from hypothesis import given
from hypothesis import strategies as st

from fogbench.core.text import decode, read_text

LINE_ENDS = st.sampled_from(["\n", "\r", "\r\n", "\r\r\n"])


@given(st.lists(st.tuples(st.sampled_from(["a", "é b"]), LINE_ENDS)))
def test_each_kind_of_line_end_reads_as_one_newline(tmp_path_factory, lines):
    path = tmp_path_factory.mktemp("text") / "lines.txt"
    path.write_bytes("".join(line + end for line, end in lines).encode())
    assert read_text(path, "file") == "".join(f"{line}\n" for line, _ in lines)


def test_a_file_of_returns_alone_is_read_as_blank_lines(tmp_path):
    path = tmp_path / "returns.txt"
    path.write_bytes(b"\r" * 1_000_000)
    assert set(read_text(path, "file")) == {"\n"}


PRINTABLE = st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff")


@given(st.text(PRINTABLE), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_is_never_taken_for_another_encoding(text, encoding):
    assert str(decode(text.encode(encoding))) == text


@given(st.text(" \n,;#.1aZ\xa0éüñ€’–"))
def test_windows_text_is_read_as_it_was_typed(text):
    content = f"{text}é".encode("cp1252")
    assert str(decode(content)) == f"{text}é"
