// Ticks, edits and unsent words, which outlast another page, a reload and a failed request.
// A tick is kept by the words of its point, since a new version numbers its points anew.

import { editBoxes, hasEdits, setForm } from "./review-item.js";

const key = (id) => `review-draft-${id}`;
const read = (id) => JSON.parse(sessionStorage.getItem(key(id)) ?? "{}");
const write = (id, draft) => sessionStorage.setItem(key(id), JSON.stringify(draft));
const ticks = (item) => [...item.querySelectorAll("[name=keep]")];
const box = (item) => item.querySelector("form textarea:enabled");

export const forget = (id) => sessionStorage.removeItem(key(id));
export const hasEdit = (id) => Boolean(read(id).edit);
export const forgetEdit = (id) => write(id, { ...read(id), edit: undefined });

export function save(item) {
  const wordings = (tick) => [tick.dataset.words, tick.closest(".point")?.querySelector("textarea")?.value.trim().replace(/\s+/g, " ")];
  const ticked = ticks(item).filter((tick) => tick.checked).flatMap(wordings);
  const edit = hasEdits(item) ? editBoxes(item).map(({ value }) => value) : undefined;
  write(item.dataset.id, { ticked, typed: box(item)?.value, edit });
}

export function fill(item) {
  const { ticked = [], typed, edit } = read(item.dataset.id);
  for (const tick of ticks(item)) tick.checked = ticked.includes(tick.dataset.words);
  if (typed && box(item)) box(item).value = typed;
  if (!edit || item.dataset.open || !item.querySelector("[data-form=edit]")) return;
  setForm(item, "edit");
  editBoxes(item).forEach((one, index) => (one.value = edit[index] ?? one.value));
}

/** Pass an item's ticks on to the version that replaces it. */
export function inherit(id, replaced) {
  const { ticked } = read(replaced);
  if (ticked?.length && !read(id).ticked) write(id, { ticked });
  forget(replaced);
}
