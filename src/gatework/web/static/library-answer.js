import { api, batched, onChange, onReady, refresh } from "./console.js";
import { ask, attempt } from "./library-ask.js";

const { run } = document.querySelector("[data-run]").dataset;
const redraw = batched(() => refresh("answer"));

onReady(redraw);
onChange((change) => [run, ""].includes(change.run) && redraw());
// Progress within a step, such as indexing, comes as no change.
setInterval(() => document.querySelector("#answer[data-status=running]") && refresh("answer").catch(() => {}), 1500);

document.addEventListener("click", ({ target }) => {
  const action = target.dataset.do;
  if (action === "save") attempt(() => ask({ saves: run }));
  else if (action) attempt(() => api("POST", `/api/runs/${run}/${action}`).then(redraw));
});

document.getElementById("follow")?.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(() => ask({ question: event.target.elements.question.value, follows: run }));
});
