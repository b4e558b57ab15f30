// Reloads the page when the preview server has a newer build.
(() => {
  const { url = "", version } = document.currentScript?.dataset ?? {};

  /** @returns {Promise<void>} */
  async function poll() {
    // The server may be restarting.
    const latest = await fetch(url).then((response) => response.text(), () => version);
    if (latest === version) setTimeout(poll, 300);
    else location.reload();
  }
  poll();
})();
