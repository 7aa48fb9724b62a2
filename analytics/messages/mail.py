"""Messages as the teacher's mail program takes them. No name or address can add a header."""

import re
from collections.abc import Sequence
from email import policy
from email.message import EmailMessage
from urllib.parse import quote

import pandas as pd

from analytics.course import col
from analytics.names import untagged
from analytics.output import exports

LONGEST_LINK = 2000  # Windows and Outlook cut a longer one short, or ignore it
# One plain address. It has nothing that separates, quotes or encodes: no , ; < " % = or ?.
_ADDRESS = re.compile(r"\w[\w'&#$+-]*(\.[\w'&#$+-]+)*@\w[\w-]*(\.[\w-]+)+")
_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def address(text: object) -> str | None:
    """The text, if it is exactly one address."""
    return text if isinstance(text, str) and len(text) < 255 and _ADDRESS.fullmatch(text) else None


def one_line(text: str) -> str:
    return _BREAKS.sub(" ", text).strip()


def as_name(text: str) -> str:
    """On one line, and safe to paste into a spreadsheet, where these signs begin a formula."""
    return one_line(text).lstrip('=+-@" ')


def names(table: pd.DataFrame) -> str:
    """One to a line, since a name may hold a comma."""
    return "\n".join(map(as_name, table["name"]))


def all_as_text(table: pd.DataFrame) -> str:
    return "\n\n\n".join(f"To: {as_name(row.name)}\n\n{row.body}" for row in table.itertuples())


def to_merge(table: pd.DataFrame) -> pd.DataFrame:
    """A mail merge may print the name, so it goes without a namesake's tag."""
    return table.assign(name=list(map(untagged, table["name"], table[col.LEARNER])))


def is_the_same_for_all(table: pd.DataFrame) -> bool:
    return len(table.drop_duplicates(["subject", "body"])) == 1


def link(to: str, subject: str, body: str) -> tuple[str, bool]:
    """A `mailto:` link, and whether it holds the body. A body is never cut short."""
    start = f"mailto:{quote(to, '@')}?"
    rest, is_whole = _subject_and_body(subject, body, LONGEST_LINK - len(start))
    return start + rest, is_whole


def bcc_links(addresses: Sequence[str], subject: str, body: str) -> tuple[list[str], bool]:
    """As few links as hold everyone as a blind copy, and whether they hold the body."""
    quoted = [quote(one, "@") for one in dict.fromkeys(addresses)]
    # A quarter is kept for the addresses, or a long message would need a link for each of them.
    kept = max(LONGEST_LINK // 4, *(len(f"mailto:?&bcc={one}") for one in quoted))
    rest, is_whole = _subject_and_body(subject, body, LONGEST_LINK - kept)
    links: list[str] = []
    for one in quoted:
        if links and len(links[-1]) + 1 + len(one) <= LONGEST_LINK:
            links[-1] += f",{one}"
        else:
            links.append(f"mailto:?{rest}&bcc={one}")
    return links, is_whole


def eml_files(table: pd.DataFrame) -> bytes:
    """A zip with a draft for each row of `messages`. One with no address has no recipient yet."""
    return exports.zipped(
        (f"{n:03}-{exports.file_name(row.name)}.eml", _eml(row.email, row.subject, row.body))
        for n, row in enumerate(table.itertuples(), 1)
    )


def _eml(to: object, subject: str, body: str) -> bytes:
    recipient = address(to) or ""
    draft = EmailMessage(policy.SMTP if recipient.isascii() else policy.SMTPUTF8)
    if recipient:
        draft["To"] = recipient
    draft["Subject"] = _as_header(subject)
    draft["X-Unsent"] = "1"  # opens it as a draft, and not as mail that was received
    draft.set_content(body, cte="quoted-printable")
    return draft.as_bytes()


def _as_header(text: str) -> str:
    """What looks like an encoded word would be decoded, and could hide a line break."""
    return one_line(text).replace("=?", "= ?")


def _subject_and_body(subject: str, body: str, room: int) -> tuple[str, bool]:
    subject = _as_header(subject)[:room]
    while len(rest := f"subject={quote(subject, '')}") > room and subject:
        subject = subject[:-1]
    whole = f"{rest}&body=" + quote("\r\n".join(body.splitlines()), "")
    return (whole, True) if len(whole) <= room else (rest, False)
