// Frontdesk's chat widget. The server fills in the version and the configuration.
(() => {
  const { src, dataset } = document.currentScript;
  const base = new URL(".", src);
  const parsed = new Promise((done) =>
    document.readyState === "loading" ? document.addEventListener("DOMContentLoaded", done) : done(),
  );
  Promise.all([import(new URL("assets/$version/widget/widget.js", base)), parsed]).then(([{ mount }]) =>
    mount({ ...$config, ...dataset, open: "open" in dataset, base }),
  );
})();
