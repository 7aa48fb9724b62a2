"""Every printable: a list of blocks, set by one Typst template.

The blocks reach Typst as JSON, so no name or note is ever read as markup.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import pandas as pd
from anyascii import anyascii

if TYPE_CHECKING:
    from analytics.output.theme import Chart

Block = dict[str, Any]
TEMPLATE = Path(__file__).with_name("templates") / "document.typ"
PREFERRED_FONTS = ("Segoe UI", "Helvetica Neue", "Noto Sans", "Liberation Sans", "DejaVu Sans")
# These have a shape for letters that they cannot set properly, which would hide a missing font.
MISLEADING_FONTS = ("New Computer Modern", "LastResort", ".LastResort", "Unifont")
LATIN_FONT, SYMBOL_FONT = "Noto Sans", "Noto Emoji or Noto Sans Symbols"
RESPELT = "Some words are spelt in Latin letters. To print their own, install {}."
_unprintable = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff\ufffe\uffff]")


def title(words: str, subtitle: str = "") -> Block:
    """The head of a document, or of one learner's page."""
    return {"kind": "title", "text": words, "subtitle": subtitle}


def heading(words: str) -> Block:
    """Comes after a `title`."""
    return {"kind": "heading", "text": words}


def answer(sentence: str) -> Block:
    """The finding, in larger type."""
    return {"kind": "answer", "text": sentence}


def paragraph(words: str, lead: str = "") -> Block:
    """`lead` comes first, in bold. Alone, it labels the next block and stays with it."""
    return {"kind": "paragraph", "text": words, "lead": lead}


def note(words: str) -> Block:
    return {"kind": "note", "text": words}


def bullets(items: Sequence[str], *, numbered: bool = False) -> Block:
    return {"kind": "bullets", "items": list(items), "numbered": numbered}


def table(
    rows: pd.DataFrame, columns: Mapping[str, str], widths: Sequence[float] | None = None
) -> Block:
    """`columns` maps a column to its label. Cells print as they are: format numbers first."""
    cells = rows[list(columns)].astype("object")
    return {
        "kind": "table",
        "header": list(columns.values()),
        "rows": [[str(cell) for cell in row] for row in cells.where(cells.notna(), "–").to_numpy()],
        "widths": list(widths or [1] * len(columns)),
    }


def image(svg: str, description: str, width_mm: float | None = None) -> Block:
    """A vector image, as wide as the text unless told otherwise."""
    return {"kind": "image", "svg": svg, "text": description, "width": width_mm}


def chart(figure: "Chart", description: str, width_mm: float | None = None) -> Block:
    from analytics.output.theme import to_svg

    return image(to_svg(figure), description, width_mm)


def cards(contents: Sequence[Sequence[Block]], columns: int = 2) -> Block:
    """Boxes in a grid, to be cut apart. No box is split across pages."""
    return {"kind": "cards", "cards": [list(card) for card in contents], "columns": columns}


def page_break() -> Block:
    return {"kind": "page_break"}


def footer(audience: str, *, simulated: bool) -> str:
    warning = " · Simulated data: these are not real learners" if simulated else ""
    return f"{audience} · Made with StudyPath{warning}"


def render(name: str, blocks: Sequence[Block], footer: str = "") -> bytes:
    """A tagged A4 PDF. `name` is its title in a reader's window; `footer` is on every page.

    Letters that no installed font has are spelt in Latin ones. A last note names the font.
    """
    import typst

    fonts = typst.Fonts()
    document = {"name": name, "footer": footer, "blocks": blocks, "fonts": _in_order(fonts)}
    lacking: set[str] = set()
    while True:
        try:
            # The accessibility standard forbids a missing glyph, which makes it our check for one.
            return typst.compile(
                TEMPLATE.read_bytes(),
                font_paths=fonts,
                sys_inputs={"document": _as_json(document, lacking)},
                pdf_standards=["ua-1"],
            )
        except typst.TypstError as error:
            found = _lacking(error.diagnostic, _as_json(document, lacking))
            if found <= lacking:
                raise
            lacking |= found
            wanted = " and ".join(sorted({_font_for(letter) for letter in lacking}))
            # Where each page goes to another family, the advice has a page of its own.
            apart = [page_break()] if page_break() in blocks else []
            document["blocks"] = [*blocks, *apart, note(RESPELT.format(wanted))]


def _in_order(fonts: Any) -> list[str]:
    """Our choices first, then the plain faces, then whatever else may have a letter."""
    usable = [family for family in fonts.families() if not family.startswith(MISLEADING_FONTS)]
    rest = sorted(usable, key=lambda family: ("Mono" in family, "Sans" not in family))
    return list(dict.fromkeys([family for family in PREFERRED_FONTS if family in usable] + rest))


def _as_json(document: Mapping[str, Any], lacking: set[str]) -> str:
    spelt = {ord(letter): anyascii(letter) for letter in lacking}
    in_svg = {code: escape(letters) for code, letters in spelt.items()}

    def printable(value: Any, key: str = "") -> Any:
        if isinstance(value, str):
            text = _unprintable.sub("", value)
            return text.translate(in_svg if key == "svg" else spelt) or ("?" if text else "")
        if isinstance(value, Mapping):
            return {key: printable(item, key) for key, item in value.items()}
        return [printable(item) for item in value] if isinstance(value, list | tuple) else value

    return msgspec.json.encode(printable(document)).decode()


def _lacking(diagnostic: str, document: str) -> set[str]:
    """The letters that Typst could not set, and the document's others of their scripts."""
    texts = "".join(re.findall(r'the text `"(.+?)"` could not be displayed', diagnostic))
    # Typst writes marks that cannot stand alone as \u{94d}.
    named = set(re.sub(r"\\u\{(\w+)\}", lambda found: chr(int(found[1], 16)), texts))
    named = {letter for letter in named if not letter.isascii()}
    scripts = {_font_for(letter) for letter in named} - {LATIN_FONT, SYMBOL_FONT}
    return named | {letter for letter in set(document) if _font_for(letter) in scripts}


def _font_for(letter: str) -> str:
    script = unicodedata.name(letter, "LATIN").split()[0].split("-")[0]
    if script in ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH"):
        return "Noto Sans CJK"
    if unicodedata.category(letter)[0] not in "LM":
        return SYMBOL_FONT
    return LATIN_FONT if script in ("LATIN", "GREEK", "CYRILLIC") else f"Noto Sans {script.title()}"
