// Runs before a page's own scripts, so that the crawler can ask whether the page is still at work.
(() => {
  const LONGEST_AWAITED_TIMER = 2000;
  const { setTimeout: set, clearTimeout: clear } = window;
  const awaited = new Set(); // timers and requests
  let changes = 0;

  // What follows a timer or a reply may take a moment to show.
  const ended = (work) => {
    if (awaited.delete(work)) changes++;
  };

  window.setTimeout = (callback, delay, ...rest) => {
    const id = set(callback, delay, ...rest);
    if (!(delay > LONGEST_AWAITED_TIMER)) {
      awaited.add(id);
      set(() => ended(id), delay);
    }
    return id;
  };
  window.clearTimeout = (id) => {
    awaited.delete(id);
    clear(id);
  };

  // The crawler learns of a request only some time after the page has made it.
  const { fetch } = window;
  window.fetch = (...rest) => {
    const reply = fetch(...rest);
    const end = () => ended(reply);
    awaited.add(reply);
    reply.then(end, end);
    return reply;
  };
  const { send } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.send = function (...rest) {
    awaited.add(this);
    this.addEventListener("loadend", () => ended(this));
    return send.apply(this, rest);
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
        busy: changes > before || awaited.size > 0 || document.readyState !== "complete",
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
