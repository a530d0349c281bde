import { api, page, sendOnEnter, t } from "./console.js";

const ask = document.getElementById("ask");
const request = document.getElementById("request");
const decision = document.getElementById("decision");
let uploading = Promise.resolve();
let asked = 0;

const attached = (holder) => [...holder.querySelectorAll("[data-path]")].map((one) => one.dataset.path);

/** Do `work` with the form's button held, and show a refusal beside the form. */
async function attempt(form, work) {
  const alert = form.querySelector("[role=alert]") ?? document.getElementById("trouble");
  const button = form.querySelector(".primary");
  alert.hidden = true;
  button.disabled = true;
  try {
    await work();
    return true;
  } catch (error) {
    Object.assign(alert, { hidden: false, textContent: error.message });
    return false;
  } finally {
    button.disabled = false;
  }
}

async function upload(holder, files) {
  const body = new FormData();
  for (const file of files) body.append("files", file);
  const { paths } = await api("POST", "/api/uploads", body);
  const list = holder.querySelector(".attachments");
  if (holder.dataset.type === "path") list.replaceChildren();
  for (const path of paths) {
    const item = document.getElementById("attachment").content.firstElementChild.cloneNode(true);
    item.dataset.path = path;
    item.firstElementChild.textContent = path.split(/[/\\]/).pop();
    list.append(item);
  }
}

async function attach(holder, files) {
  if (!files.length) return;
  uploading = attempt(holder.closest("form"), () => upload(holder, files));
  if ((await uploading) && holder === ask) await decide(null, { focus: false });
}

function withdraw() {
  asked += 1;
  decision.replaceChildren();
}

async function decide(workflow, { focus = true } = {}) {
  await uploading;
  const files = attached(ask);
  if (!request.value.trim() && !files.length) return request.focus();
  const mine = ++asked;
  await attempt(ask, async () => {
    const shown = await page("/start/decision", { request: request.value, files, workflow });
    if (mine !== asked) return;
    decision.replaceChildren(...shown.body.children);
    if (focus) decision.firstElementChild.focus();
  });
}

function valueOf(field) {
  const control = field.querySelector("input, textarea");
  const { type } = field.dataset;
  if (type === "boolean") return control.checked;
  const typed = control.value.trim();
  if (type !== "path" && type !== "paths") return typed || undefined;
  const places = [...attached(field), ...typed.split(/\s+(?=https?:\/\/)/).filter(Boolean)];
  const name = field.querySelector("label").textContent;
  if (!places.length && "needed" in field.dataset) {
    control.focus();
    throw new Error(`${name} ${t("Add a file or a link.", "请添加文件或链接。")}`);
  }
  if (type === "path" && places.length > 1) {
    throw new Error(`${name} ${t("Keep only one file or link.", "只能保留一个文件或链接。")}`);
  }
  return type === "paths" && places.length ? places : places[0];
}

async function launch(form) {
  await uploading;
  await attempt(form, async () => {
    const fields = [...form.querySelectorAll("[data-name]")];
    const inputs = Object.fromEntries(fields.map((field) => [field.dataset.name, valueOf(field)]));
    const { workflow, key, language } = form.dataset;
    const { run } = await api("POST", "/api/runs", { workflow, inputs, language }, { "Idempotency-Key": key });
    location.assign(`/runs/${run}`);
  });
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target === ask) decide(null);
  else launch(event.target);
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const holder = target.closest("[data-drop]");
  if (button?.matches("[data-pick]")) decide(button.dataset.pick);
  if (button?.matches("[data-choose]")) holder.querySelector("[type=file]").click();
  if (button?.matches("[data-remove]")) {
    button.closest("li").remove();
    holder.querySelector("[data-choose]").focus();
    if (holder === ask) withdraw();
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.type !== "file") return;
  attach(target.closest("[data-drop]"), [...target.files]);
  target.value = "";
});

// A file let go anywhere on the page goes to the field under it, or else to the first one.
const holderAt = (target) => target.closest("[data-drop]") ?? document.querySelector("[data-drop]");
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const holder = holderAt(event.target);
    holder?.classList.toggle("dropping", kind === "dragover");
    if (holder && kind === "drop") attach(holder, [...event.dataTransfer.files]);
  });
}

if (ask) {
  sendOnEnter(request);
  request.addEventListener("input", withdraw);
}
