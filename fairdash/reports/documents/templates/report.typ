// Lays out the JSON that pdf.py makes of a document. Its strings are only ever shown, never evaluated.
#let doc = json(bytes(sys.inputs.document))
#let mark(size) = image(bytes(sys.inputs.mark), format: "svg", width: size, alt: "fairdash")
#let (accent, quiet, rule) = (rgb("#0B63A5"), rgb("#50565E"), rgb("#D9DDE2"))
#let is-slides = doc.kind == "slides"

#set document(title: doc.title, keywords: ("Made by " + doc.record.at("Made by"),))
#set text(font: ("Arial", "Liberation Sans", "Helvetica", "DejaVu Sans", "Libertinus Serif"), fill: rgb("#1B1F24"))
#set par(leading: 0.52em, spacing: 0.85em)
// A long word, such as a digest, may break anywhere.
#show regex("\S{28,}"): word => word.text.clusters().map(box).join()

#let note(body) = text(0.86em, quiet, body)

#let paragraph(one) = {
  if one.tone == "heading" { heading(level: 2, one.text) }
  else if one.tone == "lead" { par(text(if is-slides { 1.35em } else { 1.15em }, strong(one.text))) }
  else if one.tone == "note" { par(text(if is-slides { 0.72em } else { 0.86em }, quiet, one.text)) }
  else if one.tone == "unanswered" {
    block(stroke: (left: 2pt + rgb("#E69F00")), inset: (left: 0.6em, y: 0.2em), text(rgb("#6B4A00"), emph(one.text)))
  } else { par(one.text) }
}

#let facts(rows) = grid(
  columns: (1fr, 3fr), column-gutter: 0.8em, row-gutter: 0.6em,
  ..rows.pairs().map(((name, value)) => (strong(name), value)).flatten(),
)

#let figures(one) = block(breakable: one.rows.len() > 13, {
  block(sticky: true, below: 0.4em, strong(one.title))
  set text(calc.min(0.9, 140 / one.widths.sum()) * 1em)
  table(
    columns: one.widths.map(width => width * 1fr),
    inset: (left: 0pt, right: 0.5em, y: 0.35em),
    stroke: (_, row) => (bottom: 0.5pt + if row == 0 { quiet } else { rule }),
    table.header(..one.rows.first().map(name => table.cell(align: bottom, strong(name)))),
    ..one.rows.slice(1).flatten().map(cell => table.cell(breakable: false, cell)),
  )
})

#let strip(one, height) = box(width: 100%, height: height, fill: rgb("#F1F3F5"), {
  for part in one.boxes {
    let size = (width: (part.right - part.left) * 100%, height: part.height * 100%)
    place(top + left, dx: part.left * 100%, dy: (0.5 - part.height / 2) * 100%, rect(..size, fill: rgb(part.colour)))
  }
  for dot in one.dots {
    let (ink, radius) = (rgb(dot.colour), 0.36em)
    let look = (fill: if dot.hollow { white } else { ink }, stroke: 0.14em + ink)
    place(top + left, dx: dot.at * 100% - radius, dy: 50% - radius, circle(radius: radius, ..look))
  }
})

#let picture(one) = block(breakable: one.strips.len() > 20, {
  block(sticky: true, below: 0.6em, strong(one.title))
  set text(0.9em)
  let height = if is-slides and one.strips.len() < 7 { 1.9em } else { 1.15em }
  grid(
    columns: (24%, 1fr, 31%), column-gutter: 0.7em, row-gutter: 0.25em,
    align: (right + horizon, horizon, left + horizon),
    ..one.strips.map(row => (row.name, strip(row, height), [#row.label #note(row.note)])).flatten(),
    [], note[#one.ends.first() #h(1fr) #one.ends.last()], [],
    grid.cell(colspan: 3, align: center, inset: (top: 0.2em), note(one.key)),
  )
})

#let cards(one) = {
  set text(if is-slides { 0.85em } else { 0.9em })
  let card(option) = {
    par(text(1.15em, strong(option.title)))
    block(above: 0.5em, note(option.subtitle))
    for (name, line) in option.lines { par[#strong(name) #line] }
  }
  grid(
    columns: one.cards.map(_ => 1fr), column-gutter: 0.7em, inset: 0.7em,
    stroke: (top: 2pt + accent, rest: 0.5pt + rule),
    ..one.cards.map(card),
  )
}

#let blocks(section) = for one in section.blocks {
  if one.kind == "Text" { paragraph(one) }
  else if one.kind == "Bullets" { list(spacing: if is-slides { 1em } else { 0.6em }, ..one.lines) }
  else if one.kind == "Facts" { block(breakable: one.rows.len() > 5, facts(one.rows)) }
  else if one.kind == "Table" { figures(one) }
  else if one.kind == "Picture" { picture(one) }
  else { cards(one) }
}

// In the largest of these sizes that fits one page, or else in the smallest.
#let fitted(sizes, room, body) = context {
  let fits(size) = measure(text(size * 1pt, body), width: room.width).height <= room.height
  text((sizes.filter(fits) + (sizes.last(),)).first() * 1pt, body)
}

#let record = text(0.78em, quiet, doc.record.pairs().map(((name, value)) => [#strong(name + ":") #value]).join[ #h(0.6em) ])
#let number = context align(right, text(7pt, quiet, counter(page).display("1 of 1", both: true)))

#if is-slides {
  set page(width: 960pt, height: 540pt, margin: (x: 44pt, top: 28pt, bottom: 32pt), footer: number)
  set par(spacing: 1em)
  show heading: title => block(below: 18pt, grid(columns: (1fr, auto), text(24pt, accent, title.body), mark(22pt)))
  align(horizon, {
    mark(56pt)
    par(text(36pt, strong(doc.title)))
    par(text(17pt, quiet, doc.subtitle))
    v(2em)
    text(13pt, record)
  })
  for section in doc.sections {
    pagebreak()
    heading(section.title)
    fitted(range(18, 9, step: -1), (width: 872pt, height: 440pt), blocks(section))
  }
} else {
  set page(paper: "a4", margin: (x: 15mm, y: 14mm), footer: number)
  show heading.where(level: 1): title => block(
    width: 100%, above: 1.1em, below: 0.6em, sticky: true, inset: (bottom: 0.3em), stroke: (bottom: 1pt + accent),
    text(0.9em, accent, title.body),
  )
  show heading.where(level: 2): set text(0.9em)
  let body = {
    grid(columns: (1fr, auto), column-gutter: 1em, text(1.7em, strong(doc.title)), mark(2.2em))
    block(above: 0.5em, note(doc.subtitle))
    for section in doc.sections {
      heading(section.title)
      blocks(section)
    }
    block(breakable: false, width: 100%, above: 1.2em, inset: (top: 0.5em), stroke: (top: 0.5pt + rule), record)
  }
  if doc.kind == "brief" { fitted((10, 9.5, 9, 8.5, 8, 7.5, 7), (width: 180mm, height: 268mm), body) }
  else { text(9.5pt, body) }
}
