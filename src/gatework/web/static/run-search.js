// Narrows the list of runs as one types. The address holds the search, so it can be kept.

import { redraw } from "./live.js";

const form = document.getElementById("find");

function search(event) {
  if (event.isComposing) return;
  const asked = [...new FormData(form)].filter(([, value]) => value);
  history.replaceState(null, "", `?${new URLSearchParams(asked)}`);
  redraw();
}

form.addEventListener("input", search);
form.addEventListener("compositionend", search);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  search(event);
});
