// What the pages of runs share: parts that follow the server, local times, and buttons that post.

import { api, page, toast } from "./console.js";

const $ = (id) => document.getElementById(id);
const clock = { dateStyle: "medium", timeStyle: "short" };
const local = new Intl.DateTimeFormat(document.documentElement.lang, clock);
// Each part as the server last sent it, before it was unfolded or its times were made local.
const sent = {};

function adopt(part) {
  sent[part.id] = part.outerHTML;
  for (const time of part.querySelectorAll("time")) time.textContent = local.format(new Date(time.dateTime));
}

/** Replace a part only if it changed, so that a frame does not load again. Folds and focus stay. */
function swap(fresh) {
  if (sent[fresh.id] === fresh.outerHTML) return;
  const old = $(fresh.id), active = document.activeElement, hadFocus = old.contains(active);
  const open = [...old.querySelectorAll("details[open]")];
  adopt(fresh);
  old.replaceWith(fresh);
  for (const fold of open) $(fold.id)?.setAttribute("open", "");
  if (!hadFocus) return;
  const same = active.matches("summary") ? $(active.parentElement.id)?.firstElementChild
    : $(active.id) ?? [...fresh.querySelectorAll("a")].find((link) => link.href === active.href);
  (same ?? $("main")).focus({ preventScroll: true });
}

/** Return a function that redraws every [data-part] from `address()`, one request at a time. */
export function follow(address) {
  let busy = false, stale = false;

  async function redraw() {
    stale = true;
    if (busy) return;
    busy = true;
    while (stale) {
      stale = false;
      try {
        const asked = address(), fresh = await page(asked);
        if (asked === address()) fresh.querySelectorAll("[data-part]").forEach(swap);
      } catch (error) {
        toast(error.message);
      }
      await new Promise((resolve) => setTimeout(resolve, 250));
    }
    busy = false;
  }

  document.querySelectorAll("[data-part]").forEach(adopt);
  $("main").addEventListener("click", async ({ target }) => {
    const button = target.closest("button[data-post]");
    if (!button || (button.dataset.confirm && !confirm(button.dataset.confirm))) return;
    await post(button, button.dataset.post);
    redraw();
  });
  return redraw;
}

/** Send a button's request, and say how it went. */
export async function post(button, path, body) {
  // Not `disabled`, which would take the focus away.
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  try {
    await api("POST", path, body);
    if (button.dataset.done) toast(button.dataset.done);
  } catch (error) {
    toast(error.message);
  }
  button.ariaDisabled = null;
}
