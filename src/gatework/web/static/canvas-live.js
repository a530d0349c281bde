// Keeping a part of a run's page current, without taking anything from under the user's hands.

import { onChange, onReady, t, toast } from "./console.js";

const REST = 400, POLL = 1500;

/**
 * Do `work` whenever the run moves, one at a time. While it returns true it is done unasked, too,
 * since a model that hangs moves nothing.
 */
export function follow(run, work) {
  let busy = false, stale = false, timer;
  async function update() {
    clearTimeout(timer);
    stale = true;
    if (busy || document.hidden) return;
    [busy, stale] = [true, false];
    const began = performance.now();
    // The page itself tells of a server that is lost, which is an error with no status.
    const again = await work().catch((error) => void (error.status && toast(error.message)));
    // The larger the run, the longer the rest, so that looking at it does not slow it down.
    const rest = Math.max(REST, Math.min(2 * (performance.now() - began), 5000));
    await new Promise((resolve) => setTimeout(resolve, rest));
    busy = false;
    if (stale) update();
    else if (again) timer = setTimeout(update, POLL);
  }
  onChange((change) => [run, ""].includes(change.run) && update());
  onReady(update);
  document.addEventListener("visibilitychange", () => stale && update());
}

/** Make `shown` like `fresh` in place: an open list or fold, the focus and a selection all stay. */
export function patch(shown, fresh) {
  patchNode(shown, fresh);
  tick();
}

const alike = (one, other) => one.nodeName === other.nodeName && one.id === other.id;

function patchNode(shown, fresh) {
  if (!(shown instanceof Element)) {
    if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
    return;
  }
  if (shown.matches("[data-keep]") && fresh.matches("[data-keep]")) return;
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
    if (name === "selected") shown.selected = value !== null;
  }
  let at = shown.firstChild;
  for (const child of [...fresh.childNodes]) {
    // Whatever has gone from before an element with an id makes way for it.
    const named = child.id && [...shown.children].find((one) => alike(one, child));
    while (named && at !== named) at = drop(at);
    if (at && alike(at, child)) {
      patchNode(at, child);
      at = at.nextSibling;
    } else shown.insertBefore(child, at);
  }
  while (at) at = drop(at);
}

function drop(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function lasted(seconds) {
  const minutes = Math.floor(seconds / 60);
  if (!minutes) return t(`${seconds} s`, `${seconds} 秒`);
  if (minutes < 60) return t(`${minutes} min ${seconds % 60} s`, `${minutes} 分 ${seconds % 60} 秒`);
  const hours = Math.floor(minutes / 60);
  return t(`${hours} h ${minutes % 60} min`, `${hours} 小时 ${minutes % 60} 分`);
}

/** Run each clock on from the age that the server gave it. */
function tick() {
  for (const clock of document.querySelectorAll(".clock[data-seconds]")) {
    const given = clock.dataset;
    given.began ??= Date.now() - 1000 * given.seconds;
    const began = new Date(Number(given.began));
    const at = began.toLocaleTimeString(document.documentElement.lang, { timeStyle: "short" });
    const age = lasted(Math.max(0, Math.floor((Date.now() - began) / 1000)));
    clock.textContent = t(`since ${at} · ${age}`, `${at} 起 · ${age}`);
  }
}

setInterval(tick, 500);
