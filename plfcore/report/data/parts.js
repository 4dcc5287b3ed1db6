// What the views are built from. Text enters the page only as text nodes, never as markup.
"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);
// Each view: its tab's label, and a function that fills a section and may return a handler for `#view/argument`.
// A view that is `absent` gets no tab.
const VIEWS = {};

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null) node.setAttribute(name, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(child => child != null && child !== false));
  return node;
}

// html("td.number", {title: "…"}, child, …), in which the attributes may be left out.
function html(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  return filled(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, rest);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const whole = value => value?.toLocaleString("en") ?? "";
const fixed = (value, digits = 2) => value?.toFixed(digits) ?? "";
const percent = share => `${Math.round(100 * share)}%`;
const link = (view, argument) => `#${view}/${encodeURIComponent(argument)}`;
// For searching: lower case, without diacritics.
const plain = text => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("đ", "d");

function card(title, note, ...children) {
  return html("div.card", html("h2", title), note ? html("p.soft", note) : null, children);
}

function meter(share, against = false) {
  const width = `width: ${100 * Math.max(0, Math.min(1, share))}%`;
  return html(against ? "span.meter.against" : "span.meter", html("i", { style: width }));
}

// Rows of [label, value, text]. The longest bar stands for `most`, and a negative value has the second colour.
function bars(rows, most = Math.max(...rows.map(row => Math.abs(row[1])))) {
  return html("div.bars", rows.map(([label, value, text]) => [
    html("span", label), meter(Math.abs(value) / (most || 1), value < 0), html("span.number", text ?? whole(value)),
  ]));
}

// A heading that starts with # is that of a column of numbers.
function table(headings, rows) {
  const kind = column => (headings[column].startsWith("#") ? ".number" : "");
  return html("table",
    html("thead", html("tr", headings.map((name, column) => html(`th${kind(column)}`, name.replace(/^#/, ""))))),
    html("tbody", rows.map(row => html("tr", row.map((cell, column) => html(`td${kind(column)}`, cell))))));
}

function facts(pairs) {
  return html("div.facts", pairs.map(([name, value]) => html("div", html("b", value), html("span.soft", name))));
}

function searchBox(label, oninput) {
  return html("input", { type: "search", placeholder: label, "aria-label": label, oninput });
}

function setCurrent(nodes, chosen) {
  for (const node of nodes) node === chosen ? node.setAttribute("aria-current", "true") : node.removeAttribute("aria-current");
}

function nothing(title, advice, command) {
  return card(title, null, html("p", advice, " ", html("code", command)));
}
