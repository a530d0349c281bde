// Runs axe-core. `given` is true in the dark scheme, where only colours can differ.
// It takes a page with no background to be white, which a dark canvas is not.
if ([root, document.body].every((one) => one && style(one).backgroundColor === "rgba(0, 0, 0, 0)")) {
  root.style.setProperty("transition", "none", "important");
  root.style.backgroundColor = "Canvas";
}
const results = await axe.run(document, {
  resultTypes: ["violations", "incomplete"],
  iframes: false,
  preload: false,
  elementRef: true,
  selectors: false,
  ...(given ? { runOnly: ["color-contrast", "link-in-text-block"] } : {}),
});
const faults = results.violations.flatMap((rule) =>
  rule.nodes.map((node) => {
    const contrast = rule.id === "color-contrast";
    const words = contrast ? ["contrast", { said: node.any[0].message }] : ["rule", { said: rule.help, rule: rule.id }];
    const serious = ["serious", "critical"].includes(node.impact);
    return fault(contrast ? "contrast" : "accessibility", where(node.element), words, serious);
  }),
);
const undecided = results.incomplete.find((rule) => rule.id === "color-contrast")?.nodes ?? [];
const reason = (node) => node.any[0]?.data?.messageKey;
// axe-core takes text in its background's very colour to be hidden on purpose.
for (const node of undecided.filter((one) => reason(one) === "equalRatio")) {
  faults.push(fault("contrast", where(node.element), ["same-colour", {}]));
}
const pictured = undecided.find((node) => ["bgImage", "bgGradient", "imgNode"].includes(reason(node)));
if (pictured && !given) {
  faults.push(fault("contrast", where(pictured.element), ["pictured", {}], false));
}
return faults;
