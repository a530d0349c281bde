// What every page shares: calling the API, brief messages, live changes and the top bar.

const root = document.documentElement;

/** Choose the words in the page's language. */
export const t = (en, zh) => (root.lang.startsWith("zh") ? zh : en);

const SILENT = t("The console does not answer. Is `gatework serve` still running?",
  "控制台没有响应。`gatework serve` 还在运行吗？");
const STALE = t("What this page shows may be out of date.", "本页显示的内容可能已过时。");
const RESTARTED = t(
  "The console was restarted, or your token was removed. Open its link again, in any tab, and this page goes on.",
  "控制台已重新启动，或你的令牌已被删除。请在任意标签页重新打开它的链接，本页即可继续使用。");

async function reach(path, options) {
  try {
    return await fetch(path, options);
  } catch {
    throw new Error(SILENT);
  }
}

async function refusal(response) {
  const { error } = await response.json().catch(() => ({}));
  const message = error?.message ?? `${response.status} ${response.statusText}`;
  return Object.assign(new Error(message), { code: error?.code, status: response.status });
}

/** Call the JSON API. A refusal throws an Error with the server's `message`, `code` and `status`. */
export async function api(method, path, body, headers = {}) {
  const json = body != null && !(body instanceof FormData);
  const response = await reach(path, {
    method,
    body: json ? JSON.stringify(body) : body,
    headers: json ? { "Content-Type": "application/json", ...headers } : headers,
  });
  if (response.ok) return response.status === 204 ? null : response.json();
  const error = await refusal(response);
  if (error.code !== "earlier-model") throw error;
  if (confirm(error.message)) return api(method, path, body, { ...headers, "Gatework-Earlier-Model": "yes" });
  throw Object.assign(error, { message: t("Nothing was sent.", "没有发送任何内容。") });
}

/** Fetch one of the console's own pages, or a part of one, as a document. */
export async function page(path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await reach(path, body && { method: "POST", body: JSON.stringify(body), headers });
  if (!response.ok) throw await refusal(response);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** Redraw the element with this id as the server has it now, keeping the focused link. */
export async function refresh(id) {
  const address = location.href;
  const fresh = (await page(address)).getElementById(id);
  const shown = document.getElementById(id);
  if (address !== location.href || fresh.isEqualNode(shown)) return;
  const focused = shown.contains(document.activeElement) && document.activeElement.href;
  shown.replaceWith(fresh);
  [...fresh.querySelectorAll("a")].find((link) => link.href === focused)?.focus();
}

/** Show a short message, which screen readers announce. */
export function toast(text) {
  const note = Object.assign(document.createElement("div"), { className: "toast", textContent: text });
  const toasts = document.getElementById("toasts");
  toasts.append(note);
  if (toasts.children.length > 3) toasts.firstChild.remove();
  setTimeout(() => note.remove(), 3000 + 40 * text.length);
}

/** Wrap `work` so that a burst of calls runs it once, shortly after. */
export function batched(work, milliseconds = 300) {
  let timer;
  return () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      work().catch((error) => toast(error.message));
    }, milliseconds);
  };
}

/** Let Enter send a text area's form. Shift+Enter, and Enter in an input method, stay as they are. */
export function sendOnEnter(area) {
  area.addEventListener("keydown", (event) => {
    // Safari ends the composition before it reports the key, which it then gives the code 229.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    area.form.requestSubmit();
  });
}

const listeners = [];
let stream;
let since = "";
let retry;

/** Call back with {run, status, waits} whenever a run moves. After a break, `run` is "". */
export function onChange(callback) {
  listeners.push(callback);
}

let opened;
const ready = new Promise((resolve) => (opened = resolve));

/** Call back once the stream is open. What moved before that comes as no change. */
export const onReady = (callback) => ready.then(callback);

function listen() {
  // A browser allows a server six connections, so a hidden tab gives its own up.
  stream?.close();
  if (document.hidden && since) return;
  stream = new EventSource(`/api/events?since=${encodeURIComponent(since)}`);
  stream.addEventListener("ready", (event) => {
    since = event.lastEventId;
    opened();
    if (document.hidden) stream.close();
  });
  stream.addEventListener("change", (event) => {
    since = event.lastEventId;
    const change = JSON.parse(event.data);
    for (const listener of listeners) listener(change);
  });
  stream.addEventListener("error", () => {
    stream.close();
    clearTimeout(retry);
    retry = setTimeout(reconnect, 500);
  });
}

/** A stream does not say why it broke, so ask until the console answers again. */
async function reconnect() {
  const status = await fetch("/waiting").then((response) => response.status, () => 0);
  const lost = status !== 200;
  const text = `${status === 401 ? RESTARTED : SILENT} ${STALE}`;
  const notice = document.getElementById("lost");
  notice.hidden = !lost;
  root.classList.toggle("lost", lost);
  if (lost) {
    if (notice.textContent !== text) notice.textContent = text;
    retry = setTimeout(reconnect, 2000);
    return;
  }
  listen();
  for (const listener of listeners) listener({ run: "" });
}

async function countWaiting() {
  const { waiting } = await api("GET", "/waiting");
  Object.assign(document.getElementById("waiting-count"), { textContent: waiting, hidden: !waiting });
}

// A page may have put more into its address since it was drawn.
document.getElementById("language").addEventListener("click", ({ currentTarget }) => {
  const address = new URL(location);
  address.searchParams.set("lang", t("zh", "en"));
  currentTarget.href = address;
});

document.getElementById("theme").addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  document.cookie = `theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=strict`;
});

listen();
document.addEventListener("visibilitychange", listen);
addEventListener("pagehide", () => stream.close());
addEventListener("pageshow", (event) => event.persisted && location.reload());
onChange(batched(countWaiting));
batched(countWaiting, 0)();
