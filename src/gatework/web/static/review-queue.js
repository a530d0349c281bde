// The queue, and the items fetched ahead of their turn.

import { page } from "./console.js";
import { inherit } from "./review-drafts.js";

const byId = (id) => document.getElementById(id);
const ahead = new Map();
// Rows keep the order in which they were first seen, whatever the server says later.
// One that arrives with doubts goes before all those without.
const DOUBTED = -1e9;
const ranks = new Map();
let latest = 0;
let drawing;

/** Ids that were decided here, and that the server may still list. */
export const leaving = new Set();

export const ids = () => [...document.querySelectorAll("#rows a")].map((row) => row.dataset.id).filter((id) => !leaving.has(id));

function arrange() {
  const rows = [...document.querySelectorAll("#rows a")];
  for (const { dataset } of rows) {
    if (ranks.has(dataset.id)) continue;
    ranks.set(dataset.id, ranks.get(dataset.replaces) ?? ranks.size + ("doubted" in dataset ? DOUBTED : 0));
    if (dataset.replaces) inherit(dataset.id, dataset.replaces);
  }
  rows.sort((a, b) => ranks.get(a.dataset.id) - ranks.get(b.dataset.id));
  byId("rows").append(...rows.map((row) => row.parentElement));
}

/** Give what was made again the row of what it replaces. */
export function putInPlace(id, replaced) {
  ranks.set(id, ranks.get(replaced) ?? -1);
  inherit(id, replaced);
  ahead.delete(id);
  arrange();
}

/** Return the row that follows an item, or with -1 the one before, even if the item has no row. */
export function beside(id, by) {
  const waiting = ids();
  if (waiting.includes(id)) return waiting[waiting.indexOf(id) + by];
  const later = waiting.find((one) => ranks.get(one) > ranks.get(id));
  const earlier = waiting.findLast((one) => ranks.get(one) < ranks.get(id));
  return (by > 0 ? later : earlier) ?? waiting[0];
}

/** Fetch an item's latest version, as it would land with the options in `keep`. */
export async function fetchItem(id, keep = []) {
  const query = new URLSearchParams(keep.map((key) => ["keep", key]));
  return (await page(`/review/items/${id}?${query}`)).getElementById("item");
}

/** Return an item, at once if it was fetched ahead. */
export async function take(id) {
  const item = await ahead.get(id);
  ahead.delete(id);
  return item ?? fetchItem(id);
}

/** Mark the current row, hide those that are leaving, and fetch the current one's neighbours. */
export function mark(current) {
  for (const row of document.querySelectorAll("#rows a")) {
    row.parentElement.hidden = leaving.has(row.dataset.id);
    row.ariaCurrent = row.dataset.id === current ? "true" : null;
  }
  const waiting = ids();
  const at = waiting.indexOf(current);
  const total = byId("queue").dataset.total - byId("rows").querySelectorAll("li[hidden] a:not([data-stage])").length;
  document.querySelector(".rail-head .count").textContent = total;
  byId("position").textContent = at < 0 ? total : `${at + 1} / ${total + byId("rows").querySelectorAll("[data-stage]").length}`;
  const near = [waiting[at + 1], waiting[at + 2], waiting[at - 1]].filter((id) => id && !byId(`row-${id}`).dataset.stage);
  for (const id of ahead.keys()) if (!near.includes(id)) ahead.delete(id);
  for (const id of near) if (!ahead.has(id)) ahead.set(id, fetchItem(id).catch(() => null));
}

/** Redraw the queue, keeping its scroll, its open sections, its focus and a filter in use. */
export const redraw = () => (drawing = draw(++latest));

async function draw(turn) {
  const filters = new URLSearchParams(location.search);
  filters.delete("item");
  const fresh = (await page(`/review/queue?${filters}`)).getElementById("queue");
  // Callers read the queue next, so one that was overtaken waits for the newer.
  if (turn !== latest) return drawing;
  const focused = document.activeElement;
  const list = document.querySelector(".rail-list");
  const { scrollTop } = list;
  for (const section of fresh.querySelectorAll("details")) section.open = byId(section.id)?.open ?? section.open;
  byId("queue").dataset.total = fresh.dataset.total;
  list.replaceChildren(...fresh.querySelector(".rail-list").children);
  arrange();
  list.scrollTop = scrollTop;
  for (const selector of [".rail-head h2", "#nothing", "#filter-category", "#filter-verdict", "#filter-run"]) {
    const shown = document.querySelector(selector);
    if (shown !== focused) shown.replaceWith(fresh.querySelector(selector));
  }
  if (!focused.isConnected) byId(focused.id)?.focus({ preventScroll: true });
}

arrange();
