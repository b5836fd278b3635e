#let (doc, labels) = json(bytes(sys.inputs.data))

#let ink = rgb("#2b2622")
#let soft = rgb("#675d54")
#let accent = rgb("#a8431f")
#let wash = rgb("#f8f2e9")
#let rule = rgb("#e0d5c5")
// Later fonts are only reached for scripts that the earlier ones lack.
#let others = ("Noto Sans", "WenQuanYi Micro Hei", "Noto Emoji")

#let display(size, body) = text(font: ("Fraunces", ..others), weight: 600, size: size, body)
#let eyebrow(body, fill: soft) = text(size: 7.5pt, weight: 700, tracking: 0.06em, fill: fill, upper(body))
#let quiet(body) = text(size: 9pt, fill: soft, body)

// Someone's own words, which run right to left if they start that way or are marked so.
#let reversed = regex("^[\u{200f}\u{590}-\u{8ff}\u{fb1d}-\u{fdff}\u{fe70}-\u{fefc}]")
#let unbroken = regex("[!-~]{40,}")
// The text face would build these from two accents, one on top of the other.
#let vietnamese = regex("[\u{1ea0}-\u{1eff}]")
#let words(typed) = {
  // A long run with no spaces would otherwise leave the page.
  let shown = typed.replace(unbroken, run => run.text.clusters().join("\u{200b}"))
  if typed.contains(vietnamese) { shown = text(font: others, shown) }
  if typed.contains(reversed) { block(width: 100%, text(dir: rtl, par(shown))) } else { shown }
}

// Dated by its subject, so that the same report is always the same file.
#let (year, month, day) = doc.day.split("-").map(int)
#set document(
  title: (doc.kind, doc.title).filter(part => part != "").join(": "),
  author: doc.author,
  date: datetime(year: year, month: month, day: day),
)
#set text(font: ("Atkinson Hyperlegible Next", ..others), size: 10pt, fill: ink)
#set par(leading: 0.62em, spacing: 0.9em, linebreaks: "simple")
#set page(
  paper: "a4",
  margin: (x: 20mm, top: 20mm, bottom: 24mm),
  footer: text(size: 8pt, fill: soft)[
    #doc.footer #h(1fr) #if doc.title != "" { context counter(page).display("1 / 1", both: true) }
  ],
)
#show heading.where(level: 1): it => block(above: 20pt, below: 11pt, sticky: true, display(16pt, it.body))
#show heading.where(level: 2): it => block(above: 15pt, below: 8pt, sticky: true, text(fill: accent, display(12pt, it.body)))

// Boxes do the work of the direction marks, which would spoil copying from the PDF and searching it.
#show: body => if not sys.inputs.data.contains(regex("[\u{200e}\u{200f}]")) { body } else {
  show regex("[\u{200e}\u{200f}]"): none
  show regex("\u{2067}[^\u{2069}]*\u{2069}"): it => box(text(dir: rtl, it.text.trim(regex("[\u{2067}\u{2069}]"))))
  body
}

#let quotes(list) = block(width: 100%, fill: wash, radius: 5pt, inset: 9pt, breakable: list.len() > 6, {
  set text(size: 9.5pt)
  grid(
    columns: (30mm, 1fr),
    gutter: 8pt,
    ..list.map(quote => (
      text(weight: 700, fill: if quote.kind == "thought" { ink } else { accent })[
        #if quote.number != none [#text(fill: soft, weight: 400, str(quote.number))#h(4pt)]#quote.label
      ],
      {
        let body = if quote.text == "" { text(fill: soft, emph(labels.aloud)) } else { words(quote.text) }
        if quote.struck { text(fill: soft, strike(body)) } else { body }
        if quote.note != "" [ #h(3pt)#box(text(size: 8pt, fill: accent, quote.note))]
      },
    )).flatten()
  )
  place(bottom + right, dy: 7pt, dx: 4pt, text(size: 6.5pt, fill: soft, labels.fiction))
  v(2pt)
})

#let figures(list) = grid(
  columns: list.map(_ => 1fr),
  stroke: (y: 0.6pt + rule),
  inset: (y: 10pt),
  ..list.map(item => stack(spacing: 6pt, eyebrow(item.label), display(18pt, item.value), quiet(item.note))),
)

#let chart(bars) = {
  let most = calc.max(1, ..bars.map(bar => bar.count))
  block(breakable: bars.len() > 12, grid(
    columns: (if bars.any(bar => bar.label.len() > 18) { 2fr } else { 30mm }, 16pt, 3fr),
    gutter: 5pt,
    align: (left + horizon, right + horizon, left + horizon),
    ..bars.map(bar => (
      text(size: 9pt, words(bar.label)),
      text(size: 9pt, weight: 700, str(bar.count)),
      pdf.artifact(rect(width: 100% * bar.count / most, height: 8pt, radius: 2pt, fill: accent)),
    )).flatten()
  ))
}

#let cell(value) = if type(value) == str { words(value) } else if value != none { str(value) }
#let listing(rows, columns) = {
  let wordy = range(rows.at(0, default: columns).len()).map(x => rows.any(row => type(row.at(x)) == str))
  set text(size: 9.5pt)
  table(
    columns: if columns == () { (30mm + 17pt, 1fr) } else { wordy.map(is => if is { 1fr } else { auto }) },
    align: (x, _) => if wordy.at(x) { left } else { right },
    stroke: (_, y) => if y > 0 { (top: 0.5pt + rule) },
    inset: (x, _) => (y: 4pt, left: if x == 0 and columns != () { 0pt } else if x == 0 or columns != () { 9pt } else { 0pt }),
    ..if columns != () { (table.header(..columns.map(eyebrow)),) },
    ..rows.map(row => (strong(cell(row.first())), ..row.slice(1).map(cell))).flatten(),
  )
}

#if doc.title != "" {
  eyebrow(fill: accent, doc.kind)
  v(-2pt)
  title(display(if doc.title.len() > 35 { 18pt } else { 27pt }, doc.title))
  par(quiet(doc.byline))
}
#for item in doc.blocks {
  if item.block == "heading" { heading(level: item.level, item.text) }
  else if item.block == "figures" { figures(item.figures) }
  else if item.block == "quotes" { quotes(item.quotes) }
  else if item.block == "chart" { chart(item.bars) }
  else if item.block == "grid" { listing(item.rows, item.columns) }
  else if item.block == "graph" { image(bytes(item.svg), format: "svg", alt: item.alt, width: 100%) }
  else if item.block == "newpage" { pagebreak() }
  else if item.style == "strong" { block(sticky: true, above: 12pt, strong(words(item.text))) }
  else if item.style == "lead" { block(sticky: true, above: 13pt, text(size: 9.5pt, words(item.text))) }
  else if item.style == "quiet" { block(quiet(words(item.text))) }
  else { block(words(item.text)) }
}
