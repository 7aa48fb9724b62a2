import io

import pandas as pd
import pypdf
import pytest
import typst

from analytics.output import pdf

SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0h9v9z"/></svg>'


def pages(document):
    return [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(document)).pages]


def test_every_block_prints_its_text_as_text():
    markup = '#panic("x") *b* $y$ <z> @w'
    rows = pd.DataFrame({"name": ["Łucja Đỗ", "Ирина\x01"], "mark": [7, None]}, dtype="object")
    first, second = pages(
        pdf.render(
            "Week",
            [
                pdf.title("Class 7B", "Autumn"),
                pdf.answer(markup),
                pdf.heading("Marks"),
                pdf.table(rows, {"name": "Learner", "mark": "Mark"}, [3, 1]),
                pdf.bullets(["one", "two"], numbered=True),
                pdf.bullets(["three"]),
                pdf.page_break(),
                pdf.cards([[pdf.heading("Ελένη"), pdf.image(SQUARE, "A code", 20)]] * 3),
                pdf.paragraph("Last"),
                pdf.note("Small"),
            ],
            footer="Simulated data",
        )
    )
    for words in ("Class 7B", "Autumn", markup, "Łucja Đỗ", "Ирина", "two", "Simulated data"):
        assert words in first
    assert second.count("Ελένη") == 3


@pytest.mark.parametrize(
    ("name", "spelt", "font"),
    [
        ("李明", "LiMing", "Noto Sans CJK"),
        ("प्रिया", "priya", "Noto Sans Devanagari"),
        ("สมชาย", "smchay", "Noto Sans Thai"),
        ("\ue000", "?", "Noto Emoji"),
    ],
)
def test_a_name_without_a_font_is_respelt_and_stops_nobody_else(name, spelt, font, monkeypatch):
    bundled = typst.Fonts(include_system_fonts=False)
    monkeypatch.setattr(typst, "Fonts", lambda: bundled)
    blocks = [pdf.title("Łucja Ирина"), pdf.page_break(), pdf.title(name), pdf.note("李 and 王")]
    first, second, last = pages(pdf.render("Week", blocks, "Private"))
    assert "Łucja Ирина" in first and "Private" in first
    assert second.startswith(spelt) and "Li and Wang" in second
    assert font in " ".join(last.split()).partition("install")[2]
    assert "install" not in first + second
