#let (report, when, labels) = json(bytes(sys.inputs.data))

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

// Someone's own words, which run right to left if they start that way.
#let words(typed) = {
  let letter = typed.find(regex("\p{L}"))
  let reversed = letter != none and letter.contains(regex("[\p{Arabic}\p{Hebrew}]"))
  if reversed { block(width: 100%, text(dir: rtl, par(typed))) } else { typed }
}

// Dated by the session, so that the same report is always the same file.
#let (year, month, day) = report.held_at.slice(0, 10).split("-").map(int)
#set document(
  title: labels.report + ": " + report.title,
  author: report.facilitator,
  date: datetime(year: year, month: month, day: day),
)
#set text(font: ("Atkinson Hyperlegible Next", ..others), size: 10pt, fill: ink)
#set par(leading: 0.62em, spacing: 0.9em)
#set page(
  paper: "a4",
  margin: (x: 20mm, top: 20mm, bottom: 24mm),
  footer: context text(size: 8pt, fill: soft, grid(
    columns: (1fr, auto),
    gutter: 12pt,
    [#report.group · #when · #labels.private],
    counter(page).display("1 / 1", both: true),
  )),
)
// A long run with no spaces would otherwise leave the page.
#show regex("[!-~]{40,}"): run => run.text.clusters().join(sym.zws)
#show heading.where(level: 1): it => block(above: 22pt, below: 11pt, sticky: true, display(16pt, it.body))
#show heading.where(level: 2): it => block(above: 17pt, below: 8pt, sticky: true, text(fill: accent, display(12pt, it.body)))

#let quotes(list, size: 9.5pt) = block(width: 100%, fill: wash, radius: 5pt, inset: 10pt, breakable: list.len() > 7, {
  set text(size: size)
  grid(
    columns: (30mm, 1fr),
    column-gutter: 8pt,
    row-gutter: 8pt,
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

#eyebrow(fill: accent)[#labels.report · #report.game]
#v(-2pt)
#title(display(27pt, report.title))

#text(size: 11pt)[*#report.group* · #when] \
#quiet[#report.facilitator · #report.organisation]

#report.summary \
#quiet[#labels.skills: #report.skills.join(", ")]
#if not report.finished { par(text(fill: accent, labels.unfinished)) }

#v(4pt)
#grid(
  columns: report.figures.map(_ => 1fr),
  stroke: (y: 0.6pt + rule),
  inset: (y: 10pt),
  ..report.figures.map(item => stack(spacing: 6pt, eyebrow(item.label), display(18pt, item.value), quiet(item.note))),
)

#let moments = report.tables.map(played => played.moments).flatten()
#if moments.len() > 0 [
  = #labels.moments
  #for moment in moments [
    == #moment.title
    #quotes(moment.quotes)
  ]
]

= #labels.people
#table(
  columns: (1.3fr, 1.2fr, 1fr, auto, auto),
  align: (left, left, left, right, right),
  stroke: (_, _) => (bottom: 0.5pt + rule),
  inset: (x: 4pt, y: 5pt),
  table.header(..("name", "roles", "attendance", "moves", "answers").map(key => eyebrow(labels.at(key)))),
  ..report.people.map(person => (
    strong(person.name), person.roles, person.attendance, str(person.moves), str(person.answers),
  )).flatten()
)

= #labels.debrief
#for phase in report.phases [
  == #phase.title
  #for prompt in phase.prompts {
    block(sticky: true, strong(prompt.text))
    if prompt.quotes.len() > 0 { quotes(prompt.quotes, size: 9pt) }
    if prompt.answers.len() > 0 {
      table(
        columns: (30mm + 18pt, 1fr),
        stroke: (_, y) => if y > 0 { (top: 0.5pt + rule) },
        inset: (x, _) => (y: 5pt, left: if x == 0 { 10pt } else { 0pt }),
        ..prompt.answers.map(answer => (
          [#strong(if answer.name == none { labels.group } else { answer.name })
            #if answer.scribed { text(size: 8pt, fill: soft, labels.scribed) }],
          words(answer.text),
        )).flatten()
      )
    } else if prompt.kind != "aloud" { par(quiet(labels.no_answers)) }
  }
]

= #labels.transcript
#block(sticky: true, quiet(report.fiction_notice))
#for played in report.tables {
  if played.transcript.len() == 0 { par(labels.nothing_played) }
  for passage in played.transcript [
    == #passage.title
    #quotes(passage.quotes)
  ]
}
