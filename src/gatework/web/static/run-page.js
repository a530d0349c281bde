// A run's page: its head and its results follow the run.

import { onChange, onReady } from "./console.js";
import { follow, post } from "./run-parts.js";

const shown = document.getElementById("run");
const id = shown.dataset.run;
const redraw = follow(() => `/runs/${id}/overview${location.search}`);

shown.addEventListener("submit", async (event) => {
  if (event.target.id !== "budget") return;
  event.preventDefault();
  const { name, valueAsNumber } = event.target.elements.limit;
  await post(event.target.elements.resume, `/api/runs/${id}/budget`, { budget: { [name]: valueAsNumber } });
  redraw();
});

onChange(({ run }) => [id, ""].includes(run) && redraw());
onReady(redraw);
