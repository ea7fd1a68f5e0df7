// Runs before a page's own scripts, so that the crawler can ask whether the page is still at work.
(() => {
  const LONGEST_AWAITED_TIMER = 2000;
  const { setTimeout: set, clearTimeout: clear } = window;
  const timers = new Set();
  let changes = 0;

  window.setTimeout = (callback, delay, ...rest) => {
    const id = set(callback, delay, ...rest);
    if (!(delay > LONGEST_AWAITED_TIMER)) {
      timers.add(id);
      set(() => timers.delete(id), delay);
    }
    return id;
  };
  window.clearTimeout = (id) => {
    timers.delete(id);
    clear(id);
  };

  new MutationObserver(() => changes++).observe(document, {
    childList: true,
    subtree: true,
    attributeFilter: ["href", "content"],
  });

  // Web components keep their links in shadow roots, which a page's HTML leaves out.
  const shadowContent = (root) =>
    [...root.querySelectorAll("*")]
      .filter((element) => element.shadowRoot)
      .map((element) => element.shadowRoot.innerHTML + shadowContent(element.shadowRoot))
      .join("");

  window.__sitemapcrawl = {
    // The state after a pause, in which it may have changed.
    watch: async (pause) => {
      const before = changes;
      await new Promise((resume) => set(resume, pause));
      return {
        busy: changes > before || timers.size > 0 || document.readyState !== "complete",
        blank: !document.body?.innerText.trim() && !document.links.length && !shadowContent(document),
      };
    },
    html: () => {
      const copy = document.documentElement.outerHTML;
      const end = copy.includes("</body>") ? copy.lastIndexOf("</body>") : copy.length;
      return ("<!doctype html>" + copy.slice(0, end) + shadowContent(document) + copy.slice(end)).toWellFormed();
    },
  };
})();
