// A run's graph: live states, and the step that is open beside it.

import { api, page, toast } from "./console.js";
import { follow, patch } from "./canvas-live.js";
import { mark, nodes, onChoose, startAt } from "./canvas-view.js";

const bench = document.querySelector(".run-graph");
const address = `/runs/${bench.dataset.run}`;
const $ = (id) => document.getElementById(id);
const SIGNS = { done: "✓", failed: "✕", unread: "!", running: "●", waiting: "◐", pending: "" };
const URGENT = ["failed", "unread", "waiting", "running"];
// What the panel asks for. With no `key`, it follows the item's current round.
let chosen = null;
let begun = false;

const nodeAt = (path) => nodes().find((node) => node.dataset.path === path);
const stepOf = (key) => ({ path: key.replace(/@\d+|\[\d+\]/g, ""), item: key });

/** Return whether any step is under way. */
async function showStates() {
  const states = await api("GET", `${address}/states`);
  for (const node of nodes()) {
    const { state, count, words } = states[node.dataset.path];
    node.dataset.state = state;
    const texts = { ".sign": SIGNS[state] ?? "–", ".tally": count, ".states": words };
    for (const [part, text] of Object.entries(texts)) node.querySelector(part).replaceChildren(text);
    node.classList.toggle("told", !["done", "pending"].includes(state) || words.includes(" · "));
    squeeze(node);
    node.querySelector("title").replaceChildren(words);
    const shown = [...node.querySelectorAll("text:not(.sign)")].filter((text) => text.getBBox().width);
    const label = shown.map((text) => text.textContent).join(" ");
    node.setAttribute("aria-label", label.endsWith(words) ? label : `${label}: ${words}`);
  }
  if (!begun) startAt(nodeAt(chosen?.path) ?? mostUrgent());
  begun = true;
  return Object.values(states).some(({ state }) => state === "running");
}

/** Leave out the last counts, which matter least, until the others fit the box. */
function squeeze(node) {
  const text = node.querySelector(".states"), parts = text.textContent.split(" · ");
  const room = node.querySelector("rect").width.baseVal.value - text.x.baseVal[0].value - 8;
  while (parts.length > 1 && text.getComputedTextLength() > room) {
    parts.pop();
    text.replaceChildren(`${parts.join(" · ")} …`);
  }
}

function mostUrgent() {
  const steps = nodes().filter((node) => !node.matches(".group"));
  return URGENT.map((state) => steps.find((node) => node.dataset.state === state)).find(Boolean);
}

async function showStep() {
  const asked = chosen;
  if (!asked) return;
  const fresh = (await page(`${address}/step?${new URLSearchParams(asked)}`)).getElementById("step");
  if (asked !== chosen) return;
  // The item stays the same while the run moves on.
  asked.item = fresh.dataset.item;
  if ($("step").dataset.path !== asked.path) $("step").replaceChildren();
  patch($("step"), fresh);
  $("side").classList.add("opened");
}

async function choose(step) {
  chosen = step;
  mark(step.path);
  await showStep().catch((error) => toast(error.message));
}

async function open(step) {
  await choose(step);
  $("side").scrollTop = 0;
  $("step-name")?.focus();
  // On a phone the panel is below the graph.
  $("side").scrollIntoView({ block: "nearest" });
}

function close() {
  nodeAt(chosen?.path)?.focus();
  chosen = null;
  mark();
  $("side").classList.remove("opened");
}

/** A request repeats all that went before it, so it is fetched only when it is unfolded. */
async function showRequest(fold) {
  if (!fold.open || fold.querySelector(".request")) return;
  try {
    const fresh = await page(`${address}/request?${fold.dataset.request}`);
    fold.lastElementChild.replaceChildren(fresh.querySelector(".request"));
  } catch (error) {
    fold.lastElementChild.replaceChildren(error.message);
  }
}

onChoose((node) => open({ path: node.dataset.path, near: chosen?.item ?? "" }));

bench.addEventListener("change", ({ target }) => {
  const { path, item } = chosen;
  if (target.id === "item") choose({ path, item: target.value });
  else choose({ path, item, key: target.selectedIndex < target.length - 1 ? target.value : "" });
});
bench.addEventListener("toggle", ({ target }) => target.dataset.request && showRequest(target), true);
bench.addEventListener("keydown", ({ key }) => key === "Escape" && close());
bench.addEventListener("click", (event) => {
  const control = event.target.closest("#side button, #side a");
  if (control?.id === "close") close();
  if (control?.matches(".whole")) choose({ ...chosen, whole: true });
  if (control?.dataset.step) {
    event.preventDefault();
    open(stepOf(control.dataset.step));
  }
});

const linked = stepOf(new URLSearchParams(location.search).get("key") ?? "");
if (nodeAt(linked.path)) open(linked);

follow(bench.dataset.run, async () => {
  const running = await showStates();
  await showStep();
  return running || Boolean($("step").querySelector(".badge.running"));
});
