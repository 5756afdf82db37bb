// Draws the `Outline` of outline.py, which comes as JSON.
#let digest = json(bytes(sys.inputs.outline))
#let (accent, grey, blue, rule, bar) = ("1f3f66", "5f6874", "23599b", "c9d0d9", "8ba7c9").map(rgb)
#let small(body) = text(size: 9pt, fill: grey, body)

#set document(title: digest.title, date: none)
#set text(font: "Libertinus Serif", size: 11pt, lang: digest.language)
#set par(leading: 0.55em, spacing: 0.7em)
#set page(paper: "a4", margin: (x: 23mm, top: 20mm, bottom: 24mm), footer: context small({
  (digest.title, digest.period).filter(part => part != "").join(" · ")
  h(1fr)
  counter(page).display()
}))

#let ruled(colour, ..layout, body) = block(
  width: 100%, inset: (bottom: 5pt), stroke: (bottom: 0.7pt + colour), sticky: true, ..layout, body,
)
#show heading: it => {
  set text(weight: "bold")
  if it.level == digest.headline_level {
    block(above: 16pt, below: 6pt, sticky: true, text(12pt, it.body))
  } else if it.level == digest.subheading_level {
    ruled(rule, above: 20pt, text(11pt, grey, it.body))
  } else if it.level == 1 {
    ruled(accent, above: 28pt, text(17pt, accent, it.body))
  } else {
    let size = if it.level == 2 { 14pt } else { 12.5pt }
    block(above: 20pt, sticky: true, text(size, accent, it.body))
  }
}
#let caption(name) = block(above: 20pt, below: 10pt, sticky: true, text(
  10pt, accent, weight: "bold", tracking: 0.8pt, upper(digest.headings.at(name)),
))
#let anchored(level, title, anchor) = {
  let body = heading(level: level, title)
  if anchor == none { body } else [#body#label(anchor)]
}
#let linked(entry) = if entry.anchor == none { entry.title } else { link(label(entry.anchor), entry.title) }
#let spans(line) = for span in line {
  let body = if span.link == none { span.text } else { link(span.link, text(blue, span.text)) }
  if span.bold { strong(body) } else if span.aside { small(body) } else { body }
}

#let chart-title(chart) = block(below: 7pt, strong(chart.title))
#let timeline(chart) = {
  chart-title(chart)
  set text(7.5pt, grey)
  grid(
    columns: (1fr,) * chart.bars.len(),
    ..chart.bars.map(column => grid.cell(
      align: bottom + center, inset: (x: 1pt), stroke: (bottom: 0.5pt + rule),
      if column.share > 0 {
        stack(spacing: 3pt, box(column.value), rect(width: 100%, height: column.share * 40pt, fill: bar))
      },
    )),
    ..chart.ticks.map(((name, width)) => grid.cell(
      colspan: width, inset: (left: 3pt, top: 4pt), stroke: (left: 0.5pt + rule), name,
    )),
  )
}
#let ranking(chart) = {
  chart-title(chart)
  grid(
    columns: (56%, 14%, 30%), row-gutter: 5pt, align: (horizon, horizon + right, horizon),
    ..chart.bars.map(row => (
      row.label, pad(right: 4pt, row.value), rect(width: row.share * 100%, height: 6pt, fill: bar),
    )).flatten(),
  )
}

#block(below: 12pt, text(26pt, accent, weight: "bold", digest.title))
#if digest.period != "" { block(below: 9pt, text(14pt, digest.period)) }
#ruled(accent, text(10pt, grey, digest.counts))

#if digest.top != () {
  caption("top")
  enum(spacing: 9pt, numbering: number => strong[#number.], ..digest.top.map(entry => {
    linked(entry)
    [ ]
    box(inset: (left: 2pt), small(entry.remark))
  }))
}

#if digest.timeline != none or digest.rankings != () {
  caption("overview")
  block(breakable: false, {
    set text(9pt)
    if digest.timeline != none { block(below: 14pt, timeline(digest.timeline)) }
    grid(columns: (1fr, 1fr), column-gutter: 20pt, ..digest.rankings.map(ranking))
  })
}

#if digest.contents != () {
  caption("contents")
  for entry in digest.contents {
    block(inset: (left: (entry.level - 1) * 14pt), link(label(entry.anchor), {
      entry.title
      h(6pt)
      small(entry.remark)
      box(width: 1fr, inset: (x: 4pt), small(repeat(gap: 2pt)[.]))
      context counter(page).at(label(entry.anchor)).first()
    }))
  }
}

#for part in digest.parts {
  anchored(part.level, part.title, part.anchor)
  for (subheading, anchor, item) in part.stories {
    if subheading != none { heading(level: digest.subheading_level, subheading) }
    anchored(digest.headline_level, item.title, anchor)
    if item.byline != () { block(sticky: item.paragraphs != (), small(spans(item.byline))) }
    for line in item.paragraphs { par(spans(line)) }
    for line in item.references { small(par(spans(line))) }
  }
  if part.note != "" { block(above: 14pt, small(emph(part.note))) }
}

#if digest.notes != () {
  caption("notes")
  for note in digest.notes { small(par(note)) }
}
