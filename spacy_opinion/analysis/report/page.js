// Draws the figures that Python computed. Users' text enters the page only as text nodes.
"use strict";

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("figures-data").textContent);
const quotes = JSON.parse($("quotes-data").textContent)
  .map(([category, polarity, words, group, month, rating, row, clarity, inferred, pieces, kinds]) => ({
    category, polarity, words, group, month, rating, row, clarity, inferred, pieces, kinds,
    text: pieces.join("").toLowerCase(),
  }))
  .sort((a, b) => b.clarity - a.clarity);

const SIDES = {
  negative: { count: "criticised", verb: "criticise", noun: "Complaints" },
  positive: { count: "praised", verb: "praise", noun: "Praise" },
};
const CHART_ROWS = 10, TABLE_ROWS = 12, FINDINGS = 6, QUOTES_AT_ONCE = 40;
const TENTHS = { minimumFractionDigits: 1, maximumFractionDigits: 1, signDisplay: "exceptZero" };
const style = getComputedStyle(document.documentElement);
const colour = (name) => style.getPropertyValue(`--${name}`);

// Wording

const whole = (n) => n.toLocaleString("en");
const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.001 ? 2 : 1)}%`;
const signed = (value) => value.toLocaleString("en", TENTHS).replace("-", "−");
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const shorten = (text, n) => ([...text].length > n ? `${[...text].slice(0, n - 1).join("")}…` : text);
const range = (row, name, format) => `${format(row[`${name}_low`])} to ${format(row[`${name}_high`])}`;
const inQuotes = (words) => (words ?? []).map((word) => `“${word}”`).join(", ");
const groupName = (number) => data.groups[number - 1];
const topicName = (t) => capital(t.category) + (t.words ? ` (“${t.words}”)` : "");
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

function monthName(month, unit = "month") {
  const part = { month: `${MONTHS[month % 12]} `, quarter: `Q${(month % 12) / 3 + 1} `, year: "" };
  return part[unit] + Math.floor(month / 12);
}

// Elements

function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  return fill(element, ...children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

const note = (...text) => h("p", { className: "note" }, text);
const name = (text) => h("span", { className: "name", title: text }, text);
const options = (select, pairs) => fill(select, pairs.map(([value, text]) => new Option(shorten(text, 70), value)));
const section = (id, title, hint, ...rest) => fill($(id), h("h2", {}, title), note(hint), rest);

// Puts the first n items in the holder, and returns a button that shows the rest.
function fold(holder, items, n) {
  fill(holder, items.slice(0, n));
  const button = h("button", { className: "wide" }, `Show all ${items.length}`);
  button.onclick = () => fill(holder, items) && button.remove();
  return items.length > n && button;
}

function table(head, rows) {
  const top = h("thead", {}, h("tr", {}, head.map((text) => h("th", {}, name(text))))), body = h("tbody");
  return [
    h("div", { className: "scroll" }, h("table", {}, top, body)),
    fold(body, rows.map((cells) => h("tr", {}, cells)), TABLE_ROWS),
  ];
}

// Figures. Each knows how it is written, what it rests on, and which quotes are behind it.

function shareFigure(topic, row, key, count, total, where = "") {
  const what = `${SIDES[topic.polarity].verb} ${topic.category}${topic.words ? ` as “${topic.words}”` : ""}`;
  return {
    ...topic, value: row[key], low: row[`${key}_low`], high: row[`${key}_high`], label: percent(row[key]),
    detail: `${whole(count)} of ${whole(total)} reviews${where} ${what}: ` +
      `${percent(row[key])} (interval ${range(row, key, percent)}).`,
  };
}

function sideFigure(row, polarity) {
  const { count } = SIDES[polarity], total = data.scopes[row.scope].reviews;
  const topic = { category: row.category, polarity, group: row.scope };
  if (total >= data.minReviews) return shareFigure(topic, row, `${count}_share`, row[count], total);
  return { ...topic, label: whole(row[count]), detail: `${row[count]} of ${total} reviews.` };
}

function ratingFigure(row) {
  const value = row.rating_difference;
  return {
    category: row.category, polarity: "negative", group: row.scope, label: `${signed(value)}★`,
    value, low: row.rating_difference_low, high: row.rating_difference_high,
    detail: `Reviews that criticise ${row.category} are rated ${signed(value)} stars against the others ` +
      `(interval ${range(row, "rating_difference", signed)}). This is an association.`,
  };
}

const topicOf = (row) => ({ category: row.category, polarity: row.polarity, words: row.words, group: row.scope });
const partFigure = (row, part, filter, where) =>
  shareFigure({ ...topicOf(row), ...filter }, row, `${part}_share`, row[part], row[`${part}_total`], where);
const link = (figure, label = figure.label) =>
  h("button", { className: "figure", title: figure.detail, onclick: () => openQuotes(figure) }, label);

// Quotes

function matching(f) {
  const terms = (f.text ?? "").toLowerCase().split(/\s+/);
  return quotes.filter((q) =>
    ["category", "polarity", "words", "group"].every((key) => !f[key] || q[key] === f[key]) &&
    (!f.rating || (q.rating !== null && String(Math.round(q.rating)) === f.rating)) &&
    (!f.except || (q.group && q.group !== f.except)) &&
    (!f.from || (q.month >= f.from && q.month < (f.until ?? Infinity))) &&
    terms.every((term) => q.text.includes(term) || q.category.toLowerCase().includes(term)));
}

function quote(q, brief) {
  const pieces = q.pieces.map((piece, i) => (i % 2 ? h("mark", { className: q.kinds[i >> 1] }, piece) : piece));
  const facts = [
    q.rating !== null && `${q.rating}★`, q.month && monthName(q.month), shorten(groupName(q.group) ?? "", 32),
    !brief && q.category + (q.inferred ? " (inferred)" : ""), !brief && `row ${whole(q.row)}`,
  ];
  return h("blockquote", { className: q.polarity },
    h("p", { lang: data.lang, dir: "auto" }, pieces), h("cite", {}, facts.filter(Boolean).join(" · ")));
}

const filters = $("filters").elements;
const FILTERS = ["text", "category", "polarity", "group", "rating"];
let opened = {}; // the figure whose quotes are shown

function openQuotes(figure) {
  opened = figure;
  for (const key of FILTERS) filters[key].value = figure[key] || "";
  listQuotes();
  $("quotes").showModal();
  $("quotes").scrollTop = 0;
}

function listQuotes(limit = QUOTES_AT_ONCE) {
  const found = matching(opened);
  fill($("quotes-title"), opened.category ? topicName(opened) : "Quotes");
  fill($("figure"), opened.detail);
  fill($("found"), h("small", {}, `${whole(found.length)} of the ${whole(quotes.length)} quotes ` +
    "sampled for this page. The opinions file has them all."));
  fill($("list"), found.slice(0, limit).map((q) => quote(q)));
  Object.assign($("more"), { hidden: found.length <= limit, onclick: () => listQuotes(limit + QUOTES_AT_ONCE) });
}

function setUpQuotes(groups) {
  const distinct = (values) => [...new Set(values)].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const ratings = distinct(quotes.filter((q) => q.rating !== null).map((q) => String(Math.round(q.rating))));
  const categories = distinct([...data.categories, ...data.rising, ...data.differences].map((c) => c.category));
  options(filters.category, [["", "Any category"], ...categories.map((c) => [c, capital(c)])]);
  options(filters.polarity, [["", "Both sides"], ...Object.entries(SIDES).map(([key, side]) => [key, side.noun])]);
  options(filters.group, [["", `Any ${data.groupName}`], ...groups]).hidden = !groups.length;
  options(filters.rating, [["", "Any rating"], ...ratings.map((r) => [r, `${r}★`])]).hidden = !ratings.length;
  $("filters").oninput = ({ target }) => {
    // Text and rating narrow a figure's quotes; any other choice leaves the figure behind.
    const kept = ["text", "rating"].includes(target.name) ? opened : {};
    opened = { ...kept, ...Object.fromEntries(FILTERS.map((key) => [key, filters[key].value])) };
    opened.group = Number(opened.group);
    listQuotes();
  };
  $("filters").onsubmit = (event) => event.preventDefault();
  $("close").onclick = () => $("quotes").close();
  $("quotes").onclick = (event) => event.offsetX < 0 && $("quotes").close();
  $("search").onsubmit = (event) => {
    event.preventDefault();
    openQuotes({ text: event.target.elements.text.value, group: Number($("scope").value) });
  };
}

// Charts

// Plotly reads its labels as HTML.
const escaped = (text) => h("span", {}, text).innerHTML;

// `figures` has one for each point drawn, and the points follow one another `along` "x" or "y".
function plot(element, figures, along, traces, layout) {
  const axis = { automargin: true, gridcolor: colour("line"), zerolinecolor: colour("soft") };
  Plotly.newPlot(element, traces, {
    font: { family: style.fontFamily, size: 13, color: colour("ink") },
    margin: { l: 0, r: 8, t: 4, b: 24, pad: 6 }, showlegend: false,
    ...layout, xaxis: { ...axis, ...layout.xaxis }, yaxis: { ...axis, ...layout.yaxis },
  }, { staticPlot: true, responsive: true });
  // Plotly's own events miss a quick click, and a tap would go on to close what it has opened.
  const nearest = (event) => {
    const gaps = [...element.querySelectorAll(".point")].map((point) => {
      const box = point.getBoundingClientRect();
      return Math.abs(box[along] + (along === "x" ? box.width : box.height) / 2 - event[along]);
    });
    return figures[gaps.indexOf(Math.min(...gaps))];
  };
  element.onclick = (event) => openQuotes(nearest(event));
  element.onmousemove = (event) => (element.title = nearest(event).detail);
}

function barChart(id, title, hint, figures, tickformat) {
  if (!figures.length) return fill($(id));
  const element = h("div", { className: "chart" });
  section(id, title, hint, element);
  const of = (read) => figures.map(read), y = of((_, i) => i);
  const ends = of((f) => (f.value < 0 ? f.low : f.high));
  const [left, right] = [Math.min(0, ...ends), Math.max(0, ...ends)], room = 0.35 * (right - left);
  const bars = {
    type: "bar", orientation: "h", y, x: of((f) => f.value), width: 0.62,
    marker: { color: colour(figures[0].polarity), opacity: 0.8 },
    error_x: {
      array: of((f) => f.high - f.value), arrayminus: of((f) => f.value - f.low),
      color: colour("ink"), thickness: 1, width: 3,
    },
  };
  const labels = {
    mode: "text", y, x: ends, text: of((f) => ` ${f.label} `), cliponaxis: false,
    textposition: of((f) => (f.value < 0 ? "middle left" : "middle right")),
  };
  plot(element, figures, "y", [bars, labels], {
    height: 30 * figures.length + 40,
    xaxis: { tickformat, nticks: 5, range: [left && left - room, right && right + room] },
    yaxis: {
      range: [figures.length - 0.5, -0.5], showgrid: false, zeroline: false,
      tickvals: y, ticktext: of((f) => escaped(shorten(capital(f.category), 20))),
    },
  });
}

function lineChart(element, series) {
  const figures = series.period.map((from, i) => {
    const point = Object.fromEntries(["share", "share_low", "share_high"].map((key) => [key, series[key][i]]));
    const topic = { ...topicOf(series), from, until: from + data.unitMonths };
    return shareFigure(topic, point, "share", series.count[i], series.total[i], ` in ${monthName(from, data.unit)}`);
  });
  // Periods with too few reviews are gaps in the line.
  const span = (figures.at(-1).from - figures[0].from) / data.unitMonths + 1;
  const periods = Array.from({ length: span }, (_, i) => figures[0].from + i * data.unitMonths);
  const points = periods.map((from) => figures.find((f) => f.from === from)), of = (read) => points.map((f) => f && read(f));
  const tone = colour(series.polarity);
  const line = {
    mode: "lines+markers", x: periods.map((from) => monthName(from, data.unit)), y: of((f) => f.value),
    line: { color: tone },
    error_y: {
      array: of((f) => f.high - f.value), arrayminus: of((f) => f.value - f.low),
      color: `${tone}55`, thickness: 2, width: 0,
    },
  };
  plot(element, figures, "x", [line], {
    height: 300,
    xaxis: { type: "category", showgrid: false, tickangle: 0, nticks: Math.ceil(element.clientWidth / 110) },
    yaxis: { tickformat: "~%", rangemode: "tozero", nticks: 6 },
  });
}

// Sections

function showAnswer(scope, rows, rising) {
  const enough = scope.reviews >= data.minReviews;
  const top = enough ? rows.filter((row) => row.fixable).slice(0, 3) : [];
  const facts = note([
    groupName(scope.scope), `${whole(scope.reviews)} review${scope.reviews === 1 ? "" : "s"}`,
    scope.first && [...new Set([scope.first, scope.last])].map((month) => monthName(month)).join(" to "),
    scope.rating !== null && `rated ${scope.rating.toFixed(2)}★ on average`,
  ].filter(Boolean).join(" · "));
  fill($("priorities"), top.map(card));
  if (!top.length) {
    const [title, why] = enough
      ? ["No complaint stands out", `No particular part is criticised in ${data.minMentions} reviews or more.`]
      : ["Too few reviews to say what to fix", `Shares and rankings need ${data.minReviews} reviews. The counts below lead to the quotes.`];
    return fill($("answer"), h("h1", {}, title), h("p", { className: "lead" }, why), facts);
  }
  const [first, second] = top;
  const reason = first.cost
    ? [", and those give ", link(ratingFigure(first), `${(-first.rating_difference).toFixed(1)} fewer stars`),
       " than the rest. No complaint goes with more lost stars."]
    : [", which makes it the commonest complaint."];
  fill($("answer"),
    h("h1", {}, "Fix first: ", h("em", {}, first.category)),
    h("p", { className: "lead" }, link(sideFigure(first, "negative")), " of reviews criticise it", reason,
      second && isClose(first, second) && ` ${capital(second.category)} is too close behind to tell apart.`),
    rising.length > 0 && h("p", { className: "lead" }, "Rising complaints: ",
      h("a", { href: "#rising" }, rising.slice(0, 3).map(topicName).join(", ")), "."),
    facts);
}

// Whether the runner-up would lead with its share at the top of its interval, and the leader's at the bottom.
function isClose(first, second) {
  const weight = (row) => (first.cost ? (row.cost ?? 0) / row.criticised_share : 1);
  return second.criticised_share_high * weight(second) >= first.criticised_share_low * weight(first);
}

function card(row, place) {
  const share = sideFigure(row, "negative"), found = matching(share);
  const typical = found.find((q) => q.words === row.complaints[0]) ?? found[0];
  const number = (figure, caption) => h("div", {}, link(figure), h("small", {}, caption));
  return h("article", { className: "card" },
    h("h3", {}, h("span", {}, place + 1), capital(row.category)),
    h("div", { className: "numbers" }, number(share, "of reviews criticise it"),
      row.cost && number(ratingFigure(row), "against other reviews")),
    note("Most often ", inQuotes(row.complaints)),
    typical && quote(typical, true));
}

function leading(rows, polarity) {
  const { count } = SIDES[polarity];
  return rows.filter((row) => row.specific && row[count] >= data.minMentions)
    .sort((a, b) => b[count] - a[count]).slice(0, CHART_ROWS);
}

function showBars(rows) {
  for (const [polarity, { count }] of Object.entries(SIDES)) {
    const figures = leading(rows, polarity).map((row) => sideFigure(row, polarity));
    barChart(count, `Most ${count}`, "Share of reviews, with its interval. Click a bar for quotes.", figures, "~%");
  }
  const rated = leading(rows, "negative").filter((row) => row.rating_difference !== null);
  barChart("ratings", "Stars that go with each complaint",
    "Rating of reviews with the complaint, against the rest. An association, not a cause.",
    rated.map(ratingFigure).sort((a, b) => a.value - b.value), "~g");
}

function showRising(scope, rising, trends) {
  if (!rising.length && !trends.length) return fill($("rising"));
  const items = rising.map((row) => {
    const since = monthName(row.since);
    return h("li", { className: "negative" },
      h("b", {}, topicName(row)), " is criticised in ",
      link(partFigure(row, "recent", { from: row.since }, ` since ${since}`)), ` of reviews since ${since}, up from `,
      link(partFigure(row, "before", { from: row.start, until: row.since }, ` in the year before ${since}`)), ".",
      row.scope !== scope.scope && h("small", {}, `In ${groupName(row.scope)}`));
  });
  const list = h("ul", { className: "findings" });
  section("rising", "Rising complaints", "The latest months against the year before them, rare complaints included.",
    items.length ? list : h("p", {}, "No complaint is rising by more than chance would explain."),
    fold(list, items, FINDINGS));
}

function showTrend(rows, rising, trends) {
  const first = [...rising, ...rows.map((row) => ({ category: row.category, words: "" }))];
  const place = (t) => first.findIndex((f) => f.category === t.category && f.words === t.words);
  const series = trends.filter((t) => t.count.reduce((a, b) => a + b) >= data.minMentions)
    .sort((a, b) => a.polarity.localeCompare(b.polarity) || place(a) - place(b));
  if (!series.length) return fill($("trend"));
  const element = h("div", { className: "chart" });
  const select = h("select", { ariaLabel: "Trend to show", onchange: () => lineChart(element, series[select.value]) });
  options(select, series.map((t, i) => [i, `${SIDES[t.polarity].noun} · ${topicName(t)}`]));
  section("trend", `Trend by ${data.unit}`, `Share of each ${data.unit}'s reviews, with its interval. ` +
    `${capital(data.unit)}s with fewer than ${data.minReviews} reviews are left out.`, select, element);
  select.onchange();
}

function difference(row) {
  const what = `${row.more ? "More" : "Less"} ${row.polarity === "negative" ? "criticism" : "praise"} of ${row.category}`;
  return h("li", { className: row.more === (row.polarity === "negative") ? "negative" : "positive" },
    name(groupName(row.scope)), h("b", {}, what), ": ", link(partFigure(row, "own", {})), " against ",
    link(partFigure(row, "others", { group: 0, except: row.scope }, " of the others")), " elsewhere");
}

function comparison(polarity) {
  const columns = data.compared[polarity];
  const rows = data.categories.filter((row) => row.scope && columns.includes(row.category));
  const most = Math.max(...rows.map((row) => sideFigure(row, polarity).value));
  const cell = (scope, category) => {
    const isHere = (row) => row.scope === scope && row.category === category;
    const row = rows.find(isHere), unusual = data.differences.find((d) => isHere(d) && d.polarity === polarity);
    if (!row) return h("td", {}, percent(0));
    const figure = sideFigure(row, polarity);
    return h("td", { className: `heat ${polarity} ${unusual ? "unusual" : ""}`, style: `--heat: ${figure.value / most}` },
      unusual && (unusual.more ? "▲ " : "▼ "), link(figure));
  };
  return table([capital(data.groupName), ...columns.map(capital)], groupScopes.map(({ scope, reviews, rating }) => [
    h("th", {}, h("button", { onclick: () => choose(scope) }, name(groupName(scope))),
      h("small", {}, link({ group: scope }, `${whole(reviews)} reviews${rating === null ? "" : ` · ${rating.toFixed(1)}★`}`))),
    columns.map((category) => cell(scope, category)),
  ]));
}

function showGroups(scope) {
  // Between two products, one's "less" only repeats the other's "more".
  const found = data.differences.filter((row) => (scope.scope ? row.scope === scope.scope : row.more || data.groupCount > 2));
  if (groupScopes.length < 2 && !found.length) return fill($("groups"));
  const isProblem = (row) => row.more && row.polarity === "negative";
  const items = found.sort((a, b) => isProblem(b) - isProblem(a)).map(difference), holder = h("div");
  const select = h("select", { ariaLabel: "Side to compare", onchange: () => fill(holder, comparison(select.value)) });
  options(select, Object.entries(SIDES).map(([key, side]) => [key, side.noun]));
  const list = h("ul", { className: "findings" });
  const cut = groupScopes.length < data.groupCount &&
    ` ${groupScopes.length} of ${whole(data.groupCount)} are shown: the largest, and those with a problem of their own.`;
  section("groups", `Side by side, by ${data.groupName}`,
    ["Share of each one's reviews. ▲ and ▼ mark what differs from the rest beyond chance. Click a name for its own report.", cut],
    items.length ? list : h("p", {}, "None differs from the rest by more than chance would explain."),
    fold(list, items, FINDINGS), select, holder);
  select.onchange();
}

function showCategories(rows, enough) {
  if (!rows.length) return fill($("categories"));
  const rated = enough && rows.some((row) => row.rating_difference !== null), holder = h("div");
  const line = (row) => [
    h("th", {}, name(capital(row.category))),
    Object.keys(SIDES).map((polarity) => h("td", {}, link(sideFigure(row, polarity)))),
    rated && h("td", {}, row.rating_difference !== null && link(ratingFigure(row))),
    [row.complaints, row.praise].map((words) => h("td", {}, (words ?? []).join(", "))),
  ];
  const head = ["Category", "Criticised", "Praised", ...(rated ? ["Rating gap"] : []), "Complaints", "Praise"];
  const input = h("input", { type: "search", placeholder: "Filter categories", ariaLabel: "Filter categories" });
  input.oninput = () => fill(holder,
    table(head, rows.filter((row) => row.category.toLowerCase().includes(input.value.toLowerCase())).map(line)));
  section("categories", "Categories", `The leading ones${enough ? ", in the order to fix them" : ""}. ` +
    "categories.csv has every category of the whole file.", input, holder);
  input.oninput();
}

function choose(number) {
  const scope = data.scopes[number] ?? { scope: 0, reviews: 0, rating: null };
  const here = (rows) => rows.filter((row) => row.scope === number);
  const rows = here(data.categories), trends = here(data.trends), rising = here(data.rising);
  const enough = scope.reviews >= data.minReviews;
  const isNews = (row) => !rising.some((known) => known.category === row.category);
  const alerts = [...rising, ...(number ? [] : data.rising.filter(isNews))];
  document.querySelectorAll(".chart").forEach((chart) => Plotly.purge(chart));
  $("scope").value = number;
  showAnswer(scope, rows, alerts);
  showRising(scope, alerts, trends);
  showBars(enough ? rows : []);
  showTrend(rows, rising, trends);
  showGroups(scope);
  showCategories(rows, enough);
  // A chart drawn before its neighbour took the whole row.
  document.querySelectorAll(".chart").forEach((chart) => Plotly.Plots.resize(chart));
  scrollTo(0, 0);
}

const groupScopes = data.scopes.slice(1).sort((a, b) => b.reviews - a.reviews);
const groupChoices = groupScopes.map(({ scope }) => [scope, groupName(scope)]);
const fates = Object.entries(data.rows).filter(([, count]) => count);
document.title += ` · ${data.source}`;
fill($("source"), data.source);
fill($("accounts"), `Rows: ${fates.map(([fate, count]) => `${whole(count)} ${fate}`).join(", ")}. ` +
  `Opinions: ${whole(data.opinions)}.`,
  data.rivals > 0 && ` Left out as verdicts on a rival or an earlier product: ${whole(data.rivals)}.`);
options($("scope"), [[0, "All reviews"], ...groupChoices]).hidden = !groupChoices.length;
$("scope").onchange = () => choose(Number($("scope").value));
setUpQuotes(groupChoices);
choose(0);
