// Everything that is saved from a page. The server is asked at the click, so a page that was left open obeys a
// withdrawal. Files reach the disk as blobs, whose addresses hold nothing for the browser's history to keep.
(() => {
  async function ask(address, options) {
    const reply = await fetch(address, options).catch(() => {
      throw new Error("The dashboard does not answer, so nothing was saved.");
    });
    if (!reply.ok) throw new Error(await reply.text());
    return reply;
  }

  function save(blob, name) {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
    link.click();
    URL.revokeObjectURL(link.href);
  }

  async function saveReply(reply) {
    const name = reply.headers.get("Content-Disposition").match(/filename="(.+)"/)[1];
    save(await reply.blob(), name);
  }

  // See ui/basis.py. A mark in a panel holds for that panel, and any other for the whole page.
  function requestBody(control, content) {
    const marks = [...document.querySelectorAll("[data-basis]")]
      .filter((mark) => (mark.closest(".panel") ?? document).contains(control))
      .map((mark) => JSON.parse(mark.dataset.basis));
    return JSON.stringify({ marks, ...content });
  }

  function askToSave(what, control, content = {}) {
    const body = requestBody(control, content);
    return ask(`/saved/${what}`, { method: "POST", headers: { "Content-Type": "application/json" }, body });
  }

  // The server takes participants' IDs out of the words, and names the file. See figures.js.
  async function saveFigure(button) {
    const { format, panels } = button.dataset;
    const graph = button.closest(".graph");
    const graphs = panels ? plantarFigures.neighbours(graph) : [graph];
    const reply = await askToSave("figure", button, { labels: plantarFigures.labels(graphs) });
    const { name, labels } = await reply.json();
    save(await plantarFigures[format](graphs, labels), `${name}.${format}`);
  }

  const isUndrawn = (figure) => !figure.querySelector(".main-svg");

  // The button rests until the deck is saved. `finish` is given the figures, and a way to ask the server.
  async function saveDeck(button, finish) {
    const stage = button.closest("[data-deck]");
    const figures = [...stage.querySelectorAll(".slide-figure")];
    button.disabled = true;
    try {
      while (stage.isConnected && figures.some(isUndrawn)) await new Promise((resolve) => setTimeout(resolve, 100));
      const askFor = (what, content) => askToSave(what, button, { ...JSON.parse(stage.dataset.deck), ...content });
      if (stage.isConnected) await finish(askFor, figures);
    } finally {
      button.disabled = false;
    }
  }

  let mayPrint = false;

  async function asPdf(askFor) {
    await askFor("slides.pdf");
    mayPrint = true;
    window.print();
  }

  // The browser's own menu prints at once, so the server is asked without yielding. A refusal is printed instead.
  window.addEventListener("beforeprint", () => {
    const stage = document.querySelector("[data-deck]");
    if (!stage || mayPrint) return;
    if ([...stage.querySelectorAll(".slide-figure")].some(isUndrawn)) {
      stage.dataset.refused = "The slides were still being drawn. Print them again in a moment.";
      return;
    }
    stage.dataset.refused = "The dashboard does not answer, so the slides were not printed.";
    const request = new XMLHttpRequest();
    request.open("POST", "/saved/slides.pdf", false);
    request.setRequestHeader("Content-Type", "application/json");
    request.send(requestBody(stage.querySelector("#save-pdf"), JSON.parse(stage.dataset.deck)));
    if (request.status === 204) delete stage.dataset.refused;
    else stage.dataset.refused = request.responseText;
  });
  window.addEventListener("afterprint", () => {
    mayPrint = false;
    delete document.querySelector("[data-deck]")?.dataset.refused;
  });

  async function asPowerPoint(askFor, figures) {
    const pictures = [];
    for (const figure of figures) pictures.push(await plantarFigures.ofSlide(figure));
    await saveReply(await askFor("slides.pptx", { pictures }));
  }

  // An analysis's files follow whatever the address says of the view at the moment of the click.
  function followingView(link) {
    return /^\/download\/\d+\//.test(link.pathname) ? link.pathname + location.search : link.href;
  }

  // The clipboard is given a promise, since Safari takes nothing once the click is over.
  async function copy(text) {
    if (!navigator.clipboard) throw new Error("Browsers copy only over HTTPS. Open Manuscript, and select the text there.");
    const blob = Promise.resolve(text).then((words) => new Blob([words], { type: "text/plain" }));
    await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
    window.dash_clientside.set_props("confirmation", { children: "Copied.", is_open: true });
  }

  function copyFromServer(button) {
    const view = new URLSearchParams(location.search);
    if (!view.has("page")) view.set("page", location.pathname);
    return copy(ask(`${button.dataset.copyFrom}?${view}`).then((reply) => reply.text()));
  }

  const savers = {
    "[data-copy]": (button) => copy(button.dataset.copy),
    "[data-copy-from]": copyFromServer,
    "#save-pdf": (button) => saveDeck(button, asPdf),
    "#save-powerpoint": (button) => saveDeck(button, asPowerPoint),
    ".save [data-format]": saveFigure,
    ".save [data-table]": (button) => askToSave("table", button, JSON.parse(button.dataset.table)).then(saveReply),
    "a[href^='/download/']": (link) => ask(followingView(link)).then(saveReply),
  };

  const explain = ({ message }) => window.dash_clientside.set_props("problem", { children: message, is_open: true });

  document.addEventListener("click", (event) => {
    for (const [selector, saver] of Object.entries(savers)) {
      const control = event.target.closest(selector);
      if (!control) continue;
      event.preventDefault();
      saver(control).catch(explain);
    }
  });
})();
