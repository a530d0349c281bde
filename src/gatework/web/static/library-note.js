import { page, t, toast } from "./console.js";

const reading = document.querySelector(".reading");

/** A narrow screen has room for the note or for its source. Each opens at its lit passage. */
function show(pane) {
  reading.dataset.shown = pane;
  for (const chip of reading.querySelectorAll("[data-show]")) chip.ariaPressed = chip.dataset.show === pane;
  scrollTo(0, 0);
  for (const one of reading.querySelectorAll("#note, #sources")) {
    one.querySelector(".lit")?.scrollIntoView({ block: "center" });
  }
}

async function unfold(button) {
  const parts = [...(await page(button.dataset.unfold)).body.children];
  button.replaceWith(...parts);
  parts[0]?.setAttribute("tabindex", "-1");
  parts[0]?.focus({ preventScroll: true });
}

async function copy(text) {
  await navigator.clipboard.writeText(text);
  toast(t("Copied", "已复制"));
}

reading.addEventListener("click", async ({ target }) => {
  try {
    if (target.dataset.show) show(target.dataset.show);
    if (target.dataset.unfold) await unfold(target);
    if (target.dataset.copy) await copy(target.dataset.copy);
  } catch (error) {
    toast(error.message);
  }
});

show(reading.dataset.shown);
