// The theme switch, the reader's place in the sidebar, line breaks, and the links of the page for a wrong address.
{
  const html = document.documentElement;

  /** @param {Element} button */
  const switchThemes = (button) => {
    const system = matchMedia("(prefers-color-scheme: dark)");
    const isDark = () => (html.dataset.theme ? html.dataset.theme === "dark" : system.matches);
    const show = () => button.setAttribute("aria-pressed", String(isDark()));
    button.addEventListener("click", () => {
      const wantsDark = !isDark();
      // A choice that agrees with the system is no choice, so the page follows the system again.
      const theme = wantsDark === system.matches ? "" : wantsDark ? "dark" : "light";
      html.dataset.theme = theme;
      show();
      try {
        localStorage.setItem("reportgen-theme", theme);
      } catch {
        // Without storage, the choice lasts for this page.
      }
    });
    system.addEventListener("change", show);
    show();
  };

  const followReader = () => {
    const links = [...document.querySelectorAll('nav a[href^="#"]')];
    const parts = links.map((link) =>
      document.getElementById(decodeURIComponent(link.getAttribute("href")?.slice(1) ?? "")),
    );
    const mark = () => {
      const current = parts.findLastIndex((part) => part && part.getBoundingClientRect().top < innerHeight / 3);
      links.forEach((link, index) => {
        link.ariaCurrent = index === current ? "location" : null;
      });
    };
    addEventListener("scroll", mark, { passive: true });
    mark();
  };

  /**
   * Keeps a range, or a number with its unit, on one line. The text stays as it is, to be searched and copied.
   * @param {Node} text
   */
  const bindUnits = (text) => {
    if (!(text instanceof Text)) return;
    const parts = text.data.split(/((?:[≤≥] )?\d[\d,.–]* (?:[nµm]?s|[kKMGT]?i?B|W|J|\w+\/s)\b|\d[\d,.]*–\d[\d,.]*)/);
    /** @param {string} textContent */
    const bound = (textContent) =>
      Object.assign(document.createElement("span"), { className: "quantity", textContent });
    text.replaceWith(...parts.map((part, index) => (index % 2 ? bound(part) : part)));
  };

  /** A server shows 404.html at any depth. The top folder is the nearest one above that has site.json. */
  const findTopFolder = async () => {
    const folders = location.pathname.split("/").slice(0, -1);
    for (let depth = folders.length; depth > 0; depth -= 1) {
      const root = `${location.origin}${folders.slice(0, depth).join("/")}/`;
      const answer = await fetch(`${root}site.json`, { method: "HEAD" }).catch(() => null);
      if (answer?.ok) {
        html.dataset.root = root;
        for (const link of document.querySelectorAll('a[href]:not([href^="#"])')) {
          link.setAttribute("href", new URL(link.getAttribute("href") ?? "", root).href);
        }
        return;
      }
    }
  };

  document.querySelectorAll("button.theme").forEach(switchThemes);
  for (const sentence of document.querySelectorAll(".findings li, .warnings li, .notes p, .experiments p")) {
    [...sentence.childNodes].forEach(bindUnits);
  }
  followReader();
  if (document.querySelector(".not-found") && !html.dataset.root && location.protocol !== "file:") {
    findTopFolder();
  }
}
