// Ticks and unsent words, which outlast a reload and a failed request.
// A tick is kept by the words of its point, since a new version numbers its points anew.

const key = (id) => `review-draft-${id}`;
const read = (id) => JSON.parse(sessionStorage.getItem(key(id)) ?? "{}");
const write = (id, draft) => sessionStorage.setItem(key(id), JSON.stringify(draft));
const ticks = (item) => [...item.querySelectorAll("[name=keep]")];
const box = (item) => item.querySelector("form textarea:enabled");

export const forget = (id) => sessionStorage.removeItem(key(id));

export function save(item) {
  const wordings = (tick) => [tick.dataset.words, tick.closest(".point")?.querySelector("textarea")?.value.trim().replace(/\s+/g, " ")];
  const ticked = ticks(item).filter((tick) => tick.checked).flatMap(wordings);
  write(item.dataset.id, { ticked, typed: box(item)?.value });
}

export function fill(item) {
  const { ticked = [], typed } = read(item.dataset.id);
  for (const tick of ticks(item)) tick.checked = ticked.includes(tick.dataset.words);
  if (typed && box(item)) box(item).value = typed;
}

/** Pass an item's ticks on to the version that replaces it. */
export function inherit(id, replaced) {
  const { ticked } = read(replaced);
  if (ticked?.length && !read(id).ticked) write(id, { ticked });
  forget(replaced);
}
