// The server keeps the chat and writes the answer. This page only sends, and shows how far it is.

import { api, batched, onChange, page, sendOnEnter } from "./console.js";

const PAUSE = 150;
const RETRY = 2000;
const get = (id) => document.getElementById(id);
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const form = get("say");
const box = form?.querySelector("textarea");
let following = false;
let sending = false;

/** Make a change. A reader who has not scrolled up stays at the end. */
function keepingEnd(change) {
  const atEnd = innerHeight + scrollY >= document.body.scrollHeight - 80;
  change();
  if (atEnd) scrollTo(0, document.body.scrollHeight);
}

/** Touch only what differs, so that a screen reader hears what is new and the focus stays. */
function update(shown, fresh) {
  const [old, wanted] = [[...shown.children], [...fresh.children]];
  wanted.forEach((child, index) => {
    if (!old[index]) shown.append(child);
    else if (!child.isEqualNode(old[index])) old[index].replaceWith(child);
  });
  for (const child of old.slice(wanted.length)) child.remove();
}

async function redraw(parts = ["heading", "turns", "history"]) {
  const address = location.href;
  const fresh = await page(address);
  if (address !== location.href) return;
  document.title = fresh.title;
  keepingEnd(() => parts.forEach((id) => update(get(id), fresh.getElementById(id))));
  follow();
}

function showButtons() {
  if (!form) return;
  const stopHadFocus = document.activeElement === get("stop");
  get("send").hidden = Boolean(get("writing"));
  get("stop").hidden = !get("writing");
  if (stopHadFocus && get("stop").hidden) box.focus();
}

/** Show the answer as it grows. Asking again and again holds none of a browser's six connections. */
async function follow() {
  showButtons();
  if (following) return;
  following = true;
  while (get("writing")) {
    try {
      const { body } = await page(`/chat/${get("turns").dataset.chat}/answer`);
      const writing = get("writing");
      if (!body.children.length) await redraw();
      else if (writing && writing.textContent !== body.textContent) {
        keepingEnd(() => writing.replaceChildren(...body.childNodes));
      }
      await pause(PAUSE);
    } catch {
      // The console's own notice says that it is lost.
      await pause(RETRY);
    }
  }
  following = false;
}

async function attempt(work) {
  const alert = form.querySelector("[role=alert]");
  alert.hidden = true;
  try {
    await work();
  } catch (error) {
    Object.assign(alert, { hidden: false, textContent: error.message });
  }
}

async function send(text) {
  const { chat, agent } = get("turns").dataset;
  sending = true;
  try {
    const { id } = await (chat
      ? api("POST", `/api/chats/${chat}/messages`, { text })
      : api("POST", "/api/chats", { agent, text }));
    history.replaceState(null, "", `/chat/${id}`);
    get("turns").dataset.chat = id;
    // The box keeps its words until the server has them.
    if (box.value.trimStart().startsWith(text)) box.value = box.value.trimStart().slice(text.length).trimStart();
    await redraw();
    scrollTo(0, document.body.scrollHeight);
    box.focus();
  } finally {
    sending = false;
  }
}

const say = (text) => text && !sending && !get("writing") && attempt(() => send(text));

if (form) {
  sendOnEnter(box);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    say(box.value.trim());
  });
  get("stop").addEventListener("click", () =>
    attempt(() => api("POST", `/api/chats/${get("turns").dataset.chat}/stop`)));
  document.addEventListener("click", ({ target }) => say(target.dataset.again));
}

document.addEventListener("change", ({ target }) => {
  if (target.id !== "agent") return;
  history.replaceState(null, "", `?${new URLSearchParams({ agent: target.value })}`);
  get("turns").dataset.agent = target.value;
  batched(() => redraw(["turns"]), 0)();
});

// Another tab may have said something, or a proposal may have been decided.
const catchUp = batched(() => redraw(["turns", "history"]));
document.addEventListener("visibilitychange", () => document.hidden || catchUp());
onChange(({ run }) => (!run || get("turns").querySelector(`[href$="${run}"]`)) && catchUp());

get("earlier").open = matchMedia("(min-width: 900px)").matches;
if (get("turns").dataset.chat) scrollTo(0, document.body.scrollHeight);
follow();
