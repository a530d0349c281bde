import { api, page, refresh, t, toast } from "./console.js";

const isFirst = document.querySelector("[data-first]") !== null;
const model = document.getElementById("model");

/** Save a form, and say beside it what `work` returns, or why it failed. */
function onSubmit(id, work) {
  document.getElementById(id)?.addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = event.target;
    const button = form.querySelector(".primary");
    const say = (tone, textContent) =>
      Object.assign(form.querySelector("[role=status]"), { className: `notice ${tone}`, textContent, hidden: false });
    button.disabled = true;
    say("", t("Working…", "正在处理……"));
    try {
      say("ok", await work(Object.fromEntries(new FormData(form)), form));
    } catch (error) {
      say("bad", error.message);
    } finally {
      button.disabled = false;
    }
  });
}

function goOnTo(id) {
  if (!isFirst) return check();
  const next = Object.assign(document.getElementById(id), { hidden: false });
  (next.querySelector("input") ?? next).focus();
}

function showFields() {
  const { fields = "", name = "", key = "", about } = model.provider.selectedOptions[0].dataset;
  for (const field of model.querySelectorAll("[data-field]")) field.hidden = !fields.includes(field.dataset.field);
  model.elements.name.placeholder = name;
  model.querySelector(".primary").disabled = model.provider.value === "other";
  document.getElementById("about").textContent = about;
  document.getElementById("key-hint").textContent = key;
}

async function check() {
  const list = document.getElementById("checks");
  list.replaceChildren(t("Checking…", "正在检查……"));
  list.replaceChildren(...await page("/settings/checks").then((found) => found.body.children, (error) => [error.message]));
}

model.provider.addEventListener("change", () => {
  // One service's key must never be sent to another.
  model.elements.name.value = model.elements.key.value = "";
  showFields();
});

onSubmit("model", async (values, form) => {
  const saved = await api("PUT", "/api/settings/model", values);
  form.elements.key.value = "";
  goOnTo("places");
  if (values.provider === "offline") return t("Saved. New runs use no model.", "已保存。新的运行不使用模型。");
  const answers = t(`${saved.model} answers, and is saved.`, `${saved.model} 连接正常，已保存。`);
  return saved.key_kept ? answers : answers + t(
    " This computer has no credential store, so the key lasts only until the console stops.",
    "这台电脑没有凭据库，因此密钥只保留到控制台停止为止。");
});

onSubmit("places", async (values, form) => {
  const outputs = Object.fromEntries([...form.querySelectorAll("[data-output]")].map((one) => [one.id, one.value]));
  await api("PUT", "/api/settings/places", { ...values, outputs, folders: values.folders.split("\n") });
  goOnTo("ready");
  return t("Saved.", "已保存。");
});

onSubmit("routine", async (values, form) => {
  const { name } = await api("PUT", "/api/settings/routines", values);
  form.reset();
  await refresh("routine-list");
  return t(`The routine ${name} is added.`, `已添加例行任务 ${name}。`);
});

document.addEventListener("click", async ({ target }) => {
  if (target.id === "check") return check();
  const button = target.closest("[data-remove]");
  if (!button || !confirm(button.dataset.sure)) return;
  try {
    await api("DELETE", `/api/settings/${button.dataset.remove}`);
    await refresh(button.closest("ul").id);
  } catch (error) {
    toast(error.message);
  }
});

showFields();
if (!isFirst) check();
