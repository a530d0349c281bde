// Which item is on the stage, and keeping it and the queue up to date.

import { batched, onChange, t, toast } from "./console.js";
import * as drafts from "./review-drafts.js";
import * as view from "./review-item.js";
import * as queue from "./review-queue.js";
import { tell } from "./review-receipt.js";

// An item takes no decision until it has been on screen this long, so a double press decides one.
const SEEN_MS = 300;

const byId = (id) => document.getElementById(id);
export const current = () => byId("item");
export const ready = () => (current()?.hasAttribute("data-ready") ? current() : null);
export const titleOf = (item) => item.querySelector("h2").textContent;
export const complain = (error) => toast(error.message);

/** Items to come back to as they were: with an edit open, or when the server cannot be reached. */
export const held = new Map();
let wanted = current()?.dataset.id;

function settle(item) {
  drafts.fill(item);
  view.present(item);
  if (view.kept(item).length) previewKept(item).catch(complain);
  setTimeout(() => item.toggleAttribute("data-ready", item.isConnected && item.dataset.id === wanted), SEEN_MS);
}

/** Show what would land with the points that are ticked. */
export async function previewKept(item) {
  const keep = view.kept(item);
  const parts = (of) => [...of.querySelectorAll("[data-lands]")];
  if (!parts(item).length) return;
  for (const part of parts(item)) part.ariaBusy = "true";
  const fresh = await queue.fetchItem(item.dataset.id, keep);
  if (fresh?.dataset.id !== item.dataset.id || `${keep}` !== `${view.kept(item)}`) return;
  // Counted from the end: the difference, which comes first, is absent if there is none.
  const newer = parts(fresh);
  for (const part of parts(item).reverse()) part.replaceWith(newer.pop() ?? "");
}

function put(item) {
  wanted = item?.dataset.id;
  const followed = byId("stage").contains(document.activeElement);
  if (!item || item !== current()) byId("stage").replaceChildren(item ?? byId("nothing").content.cloneNode(true));
  const address = new URL(location);
  item ? address.searchParams.set("item", wanted) : address.searchParams.delete("item");
  history.replaceState(null, "", address);
  queue.mark(wanted);
  if (!item) return;
  if (followed) item.focus({ preventScroll: true });
  // An address may name an item beyond the rows that are listed.
  item.toggleAttribute("data-unlisted", !queue.ids().includes(wanted));
  settle(item);
  byId("spoken").textContent = titleOf(item);
  byId(`row-${wanted}`)?.scrollIntoView({ block: "nearest" });
  scrollTo(0, 0);
}

export async function show(id) {
  wanted = id;
  current()?.removeAttribute("data-ready");
  const item = id && (held.get(id) ?? (await queue.take(id).catch(complain)));
  if (wanted !== id) return;
  if (!id) return put();
  if (item && item.dataset.id !== id) queue.putInPlace(item.dataset.id, id);
  if (item) return put(item);
  // It was withdrawn, or could not be fetched: stay, and have the list catch up.
  wanted = current()?.dataset.id;
  if (wanted && !queue.leaving.has(wanted)) settle(current());
  else {
    wanted = undefined;
    byId("stage").replaceChildren();
  }
  later();
}

export function step(by) {
  const id = queue.beside(wanted, by);
  if (id) return show(id);
  if (!queue.ids().includes(wanted) && by > 0) return show();
}

/** Go on from an item that has been decided. */
export function leave({ dataset: { id } }) {
  const next = queue.beside(id, 1) ?? queue.beside(id, -1);
  queue.leaving.add(id);
  held.delete(id);
  return show(next);
}

/** If this item is on the stage, show what has become of it. */
async function follow(id) {
  if (wanted !== id) return;
  const fresh = await queue.fetchItem(id);
  const shown = current();
  if (wanted !== id || shown?.dataset.id !== id) return;
  if (!fresh) return show(queue.beside(id, 1));
  const standing = (item) => `${item.dataset.id} ${item.dataset.digest} ${item.querySelector("#standing")?.textContent}`;
  if (standing(fresh) === standing(shown) && fresh.dataset.stage === shown.dataset.stage) return;
  held.delete(id);
  if (fresh.dataset.id !== id) queue.putInPlace(fresh.dataset.id, id);
  // The run may have moved since the queue was drawn.
  later();
  const { kind, stage, run } = fresh.dataset;
  if (kind !== "question" || stage !== "ended" || queue.ids().some((one) => one !== id)) return put(fresh);
  tell(t(`Answered: ${titleOf(fresh)}`, `已回答：${titleOf(fresh)}`), { offers: [{ text: t("Open the run", "查看运行"), href: `/runs/${run}` }] });
  put();
}

/** Bring the queue up to date. An item that waits stays on the stage. */
export async function update() {
  await queue.redraw();
  queue.mark(wanted);
  if (!wanted) await show(queue.ids()[0]);
  else if (current()?.matches("[data-stage], [data-state]")) await follow(current().dataset.id);
}

export async function reload() {
  held.delete(wanted);
  await queue.redraw();
  await show(queue.ids().includes(wanted) ? wanted : queue.ids()[0]);
}

/** Give an item its row back, since its decision was taken back or not taken. */
export function unhide(id) {
  queue.leaving.delete(id);
  queue.mark(wanted);
}

export const isEmpty = () => !wanted;

const later = batched(async () => {
  await update();
  const item = ready();
  if (!item || item.matches("[data-stage], [data-state], [data-unlisted]")) return;
  item.querySelector("[data-moved]").hidden = Boolean(document.querySelector(`#row-${item.dataset.id}:not([data-stage])`));
});
onChange(later);

const unfinished = !new URLSearchParams(location.search).has("item") && queue.ids().find(drafts.hasEdit);
put(current());
if (unfinished && unfinished !== wanted) show(unfinished);
