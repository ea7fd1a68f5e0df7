"use strict";
// The table of URLs. A site's text goes in as text nodes only.

const [URL_, RESULT, STATUS, DEPTH, LASTMOD, TITLE, DETAIL, REFERRER] = Array(8).keys();
const ROWS_AT_FIRST = 50;
const ROWS_MORE = 250;

const byId = (id) => document.getElementById(id);
const { site, rows } = JSON.parse(byId("data").textContent);
const origin = site.split("/").slice(0, 3).join("/");
const body = byId("table").tBodies[0];
const headings = [...byId("table").tHead.rows[0].cells];
const number = (count) => count.toLocaleString("en");

let matches = [];

function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

function link(url) {
  const text = url.startsWith(origin + "/") ? url.slice(origin.length) : url;
  if (!/^https?:\/\//.test(url)) return element("span", "url", text);
  return Object.assign(element("a", "url", text), { href: url });
}

function draw(row) {
  const about = [link(row[URL_])];
  for (const text of [row[TITLE], row[DETAIL]]) {
    if (text) about.push(element("small", "", element("bdi", "", text)));
  }
  if (row[REFERRER]) about.push(element("small", "", "from ", link(row[REFERRER])));
  const badge = element("span", row[RESULT] === "listed" ? "badge good" : "badge", row[RESULT]);
  const day = Object.assign(element("span", "", row[LASTMOD].slice(0, 10)), { title: row[LASTMOD] });
  const cells = [about, [badge], [row[STATUS] || ""], [row[DEPTH]], [day]];
  return element("tr", "", ...cells.map((children) => element("td", "", ...children)));
}

function show(count) {
  body.append(...matches.slice(body.rows.length, body.rows.length + count).map(draw));
  byId("more").hidden = body.rows.length === matches.length;
}

// A search for "thé" is to find /th%C3%A9 too.
function searchable(row) {
  let decoded = "";
  try {
    decoded = decodeURI(row[URL_]);
  } catch {
    // Not UTF-8: the URL is searched as it is spelt.
  }
  return [row[URL_], decoded, row[TITLE], row[DETAIL], row[RESULT]].join("\n").toLowerCase();
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const wanted = byId("result").value;
  const hasResult = (row) =>
    !wanted || row[RESULT] === wanted || (wanted === "left out" && row[RESULT] !== "listed");
  const hasWords = (row) => words.every((word) => (row.text ??= searchable(row)).includes(word));
  matches = rows.filter((row) => hasResult(row) && hasWords(row));
  byId("matches").textContent = `${number(matches.length)} of ${number(rows.length)}`;
  body.replaceChildren();
  show(ROWS_AT_FIRST);
}

function sortBy(column) {
  const sign = headings[column].ariaSort === "ascending" ? -1 : 1;
  const compare = (a, b) => (a > b) - (a < b);
  rows.sort((a, b) => sign * compare(a[column], b[column]) || compare(a[URL_], b[URL_]));
  for (const heading of headings) heading.ariaSort = null;
  headings[column].ariaSort = sign > 0 ? "ascending" : "descending";
  filter();
}

byId("search").addEventListener("input", filter);
byId("result").addEventListener("change", filter);
byId("more").addEventListener("click", () => {
  const next = body.rows.length;
  show(ROWS_MORE);
  body.rows[next].querySelector("a")?.focus();
});
headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(column)));
for (const label of document.querySelectorAll("[data-result]")) {
  label.addEventListener("click", () => {
    byId("search").value = "";
    byId("result").value = label.dataset.result;
    filter();
  });
}
sortBy(URL_);
