// Runs before the page's own scripts, to note what cannot be read from the page afterwards.
(() => {
  // Each view is a first visit.
  if (window === top && location.hostname) for (const kept of [localStorage, sessionStorage]) kept.clear();
  const timers = new Map();
  const painted = new Set();
  const wait = window.setTimeout.bind(window);
  for (const kind of ["Timeout", "Interval"]) {
    const set = window[`set${kind}`].bind(window);
    const clear = window[`clear${kind}`].bind(window);
    window[`set${kind}`] = (action, delay = 0, ...rest) => {
      if (typeof action !== "function") return set(action, delay);
      const run = () => {
        if (kind === "Timeout") window.clearTimeout(id);
        action(...rest);
      };
      const id = set(run, delay);
      timers.set(id, { run, delay, once: kind === "Timeout" });
      return id;
    };
    window[`clear${kind}`] = (id) => {
      timers.delete(id);
      clear(id);
    };
  }
  for (const name of ["fillText", "strokeText"]) {
    const paint = CanvasRenderingContext2D.prototype[name];
    CanvasRenderingContext2D.prototype[name] = function (text, ...rest) {
      if (this.canvas.isConnected) painted.add(String(text));
      return paint.call(this, text, ...rest);
    };
  }
  const watch = { timers, painted, wait, changed: -Infinity };
  new MutationObserver(() => {
    if (document.readyState === "complete") watch.changed = performance.now();
  }).observe(document, { subtree: true, childList: true, characterData: true });
  window.gateworkWatch = watch;
})();
