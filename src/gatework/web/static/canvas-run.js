// A run's canvas: live states, and the step that is open beside it.

import { api, onChange, onReady, page, t, toast } from "./console.js";
import { mark, nodes, onChoose } from "./canvas-view.js";

const bench = document.querySelector(".run-graph");
const address = `/runs/${bench.dataset.run}`;
const $ = (id) => document.getElementById(id);
const SIGNS = { done: "✓", failed: "✕", running: "●", waiting: "◐", skipped: "–", pending: "" };
const drawn = {};
let chosen = null;

/** Redraw a part only if it changed, keeping what is unfolded and focused. */
function swap(fresh) {
  if (drawn[fresh.id] === fresh.outerHTML) return;
  drawn[fresh.id] = fresh.outerHTML;
  const old = $(fresh.id), active = document.activeElement, focused = old.contains(active);
  const folds = [...old.querySelectorAll("details")];
  old.replaceWith(fresh);
  for (const fold of folds) if ($(fold.id)) $(fold.id).open = fold.open;
  if (!focused) return;
  const same = active.matches("summary") ? $(active.parentElement.id)?.firstElementChild : $(active.id);
  same?.focus({ preventScroll: true });
}

async function showStates() {
  const states = await api("GET", `${address}/states`);
  for (const node of nodes()) {
    const { path } = node.dataset;
    const { state = "pending", count = "", words = t("Not started", "未开始") } = states[path] ?? {};
    node.dataset.state = state;
    const texts = { title: words, ".sign": SIGNS[state], ".tally": count, ".states": count && words };
    for (const [part, text] of Object.entries(texts)) node.querySelector(part)?.replaceChildren(text);
    const shown = [...node.querySelectorAll("text:not(.sign)")].map((text) => text.textContent);
    node.setAttribute("aria-label", `${shown.join(" ")}: ${words}`);
  }
}

async function showStep() {
  const asked = chosen;
  if (!asked) return;
  const fresh = await page(`${address}/step?${new URLSearchParams(asked)}`);
  if (asked !== chosen) return;
  swap(fresh.getElementById("step"));
  // The item stays the same while the run moves on.
  asked.key ||= $("item")?.value ?? "";
  $("side").classList.add("opened");
}

let busy = false, stale = false;

/** One update at a time, however fast the run moves. */
async function update() {
  stale = true;
  if (busy) return;
  busy = true;
  while (stale) {
    stale = false;
    try {
      await showStates();
      await showStep();
    } catch (error) {
      toast(error.message);
    }
    await new Promise((resolve) => setTimeout(resolve, 400));
  }
  busy = false;
}

function close() {
  nodes().find((node) => node.dataset.path === chosen?.path)?.focus();
  chosen = null;
  mark();
  $("side").classList.remove("opened");
}

onChoose(async (node) => {
  const { path } = node.dataset;
  // Another step of the same list opens in the same item.
  const item = chosen?.key.replace(/[^.]*$/, "") ?? "";
  chosen = { path, key: item && item + path.split(".").pop() };
  mark(path);
  await showStep().catch((error) => toast(error.message));
  $("side").scrollTop = 0;
  $("step-name")?.focus();
});

bench.addEventListener("change", ({ target }) => {
  chosen = { ...chosen, key: target.value };
  showStep().catch((error) => toast(error.message));
});
bench.addEventListener("keydown", (event) => event.key === "Escape" && close());
bench.addEventListener("click", ({ target }) => target.closest("#close") && close());

onChange(({ run }) => [bench.dataset.run, ""].includes(run) && update());
const linked = new URLSearchParams(location.search).get("key");
if (linked) {
  chosen = { path: linked.replace(/@\d+|\[\d+\]/g, ""), key: linked };
  mark(chosen.path);
}
onReady(update);
