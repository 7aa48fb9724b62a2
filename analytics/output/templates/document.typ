// Sets the blocks of analytics/output/pdf.py. Strings from JSON are only ever shown as text.
#let doc = json(bytes(sys.inputs.document))
#let accent = rgb("#0b62a4")
#let faint = luma(90)

#set document(title: doc.name)
#set text(font: doc.fonts, fallback: false, size: 10pt, lang: "en")
#set par(spacing: 0.9em)
#set page(
  paper: "a4",
  margin: (x: 18mm, top: 18mm, bottom: 20mm),
  footer: text(size: 8pt, fill: faint, grid(
    columns: (1fr, auto),
    column-gutter: 1em,
    doc.footer,
    context counter(page).display(),
  )),
)
#show heading.where(level: 1): set text(size: 18pt, fill: accent)
#show heading.where(level: 2): set text(size: 11.5pt, fill: accent)
#show heading.where(level: 2): set block(above: 1.4em, below: 0.7em)

#let draw(item, in-card: false) = {
  let kind = item.kind
  if kind in ("title", "heading") and in-card {
    par(text(size: 12pt, weight: "bold", fill: accent, item.text))
  } else if kind == "title" {
    heading(level: 1, item.text)
  } else if kind == "heading" {
    heading(level: 2, item.text)
  } else if kind == "answer" {
    block(above: 1.3em, par(text(size: 12pt, weight: "bold", item.text)))
  } else if kind == "paragraph" {
    if item.lead == "" { par(item.text) } else if item.text == "" {
      block(sticky: true, above: 1.3em, below: 0.4em, par(strong(item.lead)))
    } else { par(strong(item.lead + ". ") + item.text) }
  } else if kind == "note" {
    par(text(size: 8.5pt, fill: faint, item.text))
  } else if kind == "bullets" {
    if item.numbered { enum(..item.items.map(it => [#it])) } else { list(..item.items) }
  } else if kind == "table" {
    set text(size: 9pt)
    set table.cell(breakable: false)
    table(
      columns: item.widths.map(width => width * 1fr),
      inset: (x: 4pt, y: 5pt),
      stroke: (_, y) => (bottom: if y == 0 { 0.8pt + accent } else { 0.4pt + luma(200) }),
      table.header(..item.header.map(strong)),
      ..item.rows.flatten(),
    )
  } else if kind == "image" {
    let width = if item.width == none { 100% } else { item.width * 1mm }
    image(bytes(item.svg), format: "svg", alt: item.text, width: width)
  } else if kind == "cards" {
    grid(
      columns: (1fr,) * item.columns,
      inset: 5mm,
      stroke: (paint: luma(160), thickness: 0.5pt, dash: "dashed"),
      ..item.cards.map(card => grid.cell(
        breakable: false,
        for part in card { draw(part, in-card: true) },
      )),
    )
  } else if kind == "page_break" {
    pagebreak(weak: true)
  }
  if item.at("subtitle", default: "") != "" { par(text(fill: faint, item.subtitle)) }
}

#for item in doc.blocks { draw(item) }
