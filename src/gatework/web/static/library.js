import { batched, refresh } from "./console.js";
import { ask, attempt } from "./library-ask.js";

const form = document.getElementById("find");
const box = form.elements.q;
const asking = document.getElementById("ask");

const find = batched(async () => {
  history.replaceState(null, "", box.value ? `?${new URLSearchParams({ q: box.value })}` : "/library");
  await refresh("found");
  waitForIndex();
}, 200);

function waitForIndex() {
  if (document.querySelector("#found[data-pending]")) find();
}

box.setSelectionRange(box.value.length, box.value.length);
box.addEventListener("input", (event) => event.isComposing || find());
box.addEventListener("compositionend", find);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  find();
  if (asking) attempt(() => ask({ question: box.value, if_question: true }));
});
asking?.addEventListener("click", () => attempt(() => ask({ question: box.value })));
waitForIndex();
