"""Templates and mail formats, read back by the standard library's own parsers."""

import email
import email.policy
import io
import zipfile
from urllib.parse import parse_qs, unquote, urlsplit

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analytics.errors import AnalyticsError
from analytics.messages import mail
from analytics.messages.templates import BUILT_IN, FIELDS, Template, check, fill, parse

NOTHING = dict.fromkeys(FIELDS, "")
ANA = NOTHING | {"first_name": "Ana", "course": "7B", "next_step": "“Lab 1”"}
TRICKS = [
    "\r\nBcc: x@example.org", "=?utf-8?q?=0D=0ABcc:_x@example.org?=", "&cc=x@example.org", "%0A",
    ",x@example.org", "?to=x@example.org", "\u2028", "\x00", "ana@example.org", "李", " ", '"', "<",
]  # fmt: skip
tricky = st.lists(st.sampled_from(TRICKS) | st.text(max_size=8), max_size=5).map("".join)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("¡Hola {first_name}!", "¡Hola Ana!"),
        ("{{First name}}", "Ana"),
        ("A\n\nOwed: {missing}.\n\nB", "A\n\nB"),
        ("Do {next_step}, then {missing}", ""),
        ("Do {next_step}. {why} {link}", "Do “Lab 1”."),
        ("{first_name}, the link for {course}: {link}", ""),
        ("Dear {name},", "Dear,"),
        (r"if (x) \{ y \}", "if (x) { y }"),
    ],
)
def test_filling(text, expected):
    check(Template("", text))
    assert fill(text, ANA) == expected


@pytest.mark.parametrize(
    "text", ["{nmae}", "{name.__class__}", "{name!r}", "{0}", "{}", "{name:>99}", "{name", "a }"]
)
def test_anything_else_in_braces_is_refused_by_name(text):
    for template in (Template("", text), Template(text, "Hello")):
        with pytest.raises(AnalyticsError, match=r"is not a field. Use \{first_name\}"):
            check(template)


@given(st.text(min_size=1).filter(lambda value: value.isprintable() and value.strip() == value))
def test_a_value_is_never_read_as_a_template(value):
    value = f"{{course}}{value}\\1"
    assert fill("{name}", ANA | {"name": value}) == value


def test_a_file_may_begin_with_its_subject():
    assert parse("\ufeffsubject: Tarea: 1\r\nHola") == ("Tarea: 1", "Hola")
    assert parse("Hola\nSubject: no") == ("{course}", "Hola\nSubject: no")
    for template in BUILT_IN.values():
        check(template)
    with pytest.raises(AnalyticsError, match="empty"):
        check(parse("Subject: only"))


@given(to=tricky | st.just("zoë.o'neill+7b@example.org"), subject=tricky, body=tricky)
def test_nothing_adds_a_header_or_a_recipient_to_a_draft(to, subject, body):
    row = {"name": subject + "/../x", "email": to, "subject": subject, "body": f"Zoë {body}"}
    archive = zipfile.ZipFile(io.BytesIO(mail.eml_files(pd.DataFrame([row], dtype="object"))))
    [name] = archive.namelist()
    draft = email.message_from_string(archive.read(name).decode(), policy=email.policy.default)
    ours = {"To", "Subject", "X-Unsent", "Content-Type", "Content-Transfer-Encoding"}
    assert set(draft) <= ours | {"MIME-Version"} and len(set(draft)) == len(draft)
    assert "/" not in name and draft["X-Unsent"] == "1"
    assert draft.get_content().startswith("Zoë")
    assert [one.addr_spec for one in draft["To"].addresses] == [to] if "To" in draft else True
    assert ("To" in draft) == bool(mail.address(to))


@pytest.mark.parametrize("trick", TRICKS[:8])
def test_an_address_with_anything_added_is_no_address(trick):
    assert mail.address("ana@example.org") and not mail.address(f"ana@example.org{trick}")


@given(subject=tricky, body=tricky, repeats=st.sampled_from([1, 400]), size=st.integers(1, 200))
def test_links_hold_everyone_once_and_fit(subject, body, repeats, size):
    everyone, body = [f"o'neill&co{n}@example.org" for n in range(size)], f"a\nb{body}" * repeats
    links, is_whole = mail.bcc_links(everyone, subject * repeats, body)
    single, holds_body = mail.link(everyone[0], subject * repeats, body)
    assert max(map(len, [*links, single])) <= 2000
    queries = [parse_qs(urlsplit(link).query) for link in links]
    assert [one for query in queries for one in query["bcc"][0].split(",")] == everyone
    assert unquote(urlsplit(single).path) == everyone[0]
    for query, whole in ((queries[0], is_whole), (parse_qs(urlsplit(single).query), holds_body)):
        assert set(query) <= {"subject", "body", "bcc"}
        assert "\n" not in query.get("subject", [""])[0]
        assert query.get("body") == (["\r\n".join(body.splitlines())] if whole else None)
        assert whole == (repeats == 1)
