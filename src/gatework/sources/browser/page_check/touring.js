// Scrolls through the page, ends its animations, and says which text ever showed.
// `given` is true if motion should be reduced.
const frame = () => new Promise((done) => requestAnimationFrame(() => watch.wait(done)));
const STILL = /^(offset|computedOffset|easing|composite|opacity|visibility|.*[cC]olor)$/;
const faults = [];
const seen = new Set();
const holders = () => new Set(textNodes(root).map((node) => node.parentElement));

function report(animation) {
  const { effect } = animation;
  const timing = effect.getComputedTiming();
  const timed = animation.timeline instanceof DocumentTimeline;
  if (animation.playState !== "running" || (timed && timing.duration <= 50)) return;
  const moves = effect.getKeyframes().some((one) => Object.keys(one).some((name) => !STILL.test(name)));
  // A fade that ends is the usual stand-in for motion.
  if (!moves && timing.iterations !== Infinity) return;
  const name = animation.animationName ?? animation.transitionProperty;
  const words = [name ? "still-runs" : "unnamed-still-runs", { name }];
  faults.push(fault("motion", where(effect.target), words));
}

function settle() {
  for (const animation of document.getAnimations()) {
    if (given) report(animation);
    const { effect } = animation;
    if (!(animation.timeline instanceof DocumentTimeline)) {
      // What scrolling drives must be in its readable state for a picture of the whole page.
      const last = effect.getKeyframes().at(-1) ?? {};
      animation.cancel();
      if (!effect.pseudoElement && !isShown(effect.target)) {
        effect.target.animate({ ...last, offset: 1 }, { fill: "forwards" });
      }
    } else if (effect.getComputedTiming().endTime !== Infinity && animation.playbackRate) {
      animation.finish();
    }
  }
  for (const element of holders()) if (!seen.has(element) && isShown(element)) seen.add(element);
}

settle();
for (const image of document.images) image.loading = "eager";
await document.fonts.ready;
const stride = Math.max(innerHeight * 0.7, root.scrollHeight / 60);
for (let top = 0, stops = 0; top < root.scrollHeight && stops < 80; top += stride, stops++) {
  scrollTo({ top, behavior: "instant" });
  await frame();
  await frame();
  settle();
}
scrollTo({ top: 0, behavior: "instant" });
await Promise.allSettled([...document.images].map((image) => image.decode()));
await frame();
// Counters, typing and staggered reveals get a moment to finish.
const busy = () =>
  performance.now() - watch.changed < 200 || [...watch.timers.values()].some((one) => one.once && one.delay < 1000);
for (const end = performance.now() + 1500; busy() && performance.now() < end; ) await frame();
settle();

const all = [...holders()];
const laidOut = all.filter((element) => element.checkVisibility());
const hidden = laidOut.filter((element) => !seen.has(element));
const length = (elements) => elements.reduce((sum, one) => sum + one.textContent.length, 0);
if (!given && 2 * length(hidden) > length(laidOut)) {
  faults.push(fault("accessibility", where(hidden[0]), ["invisible", {}]));
}
const unseen = hidden.filter((element) => !element.closest("[aria-hidden=true]"));
return {
  faults,
  seen: [...seen].map(where),
  unseen: Object.fromEntries(unseen.map((one) => [where(one), excerpt(one.textContent)])),
};
