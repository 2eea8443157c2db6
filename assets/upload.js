// Sends each file in a request of its own. The browser streams it from the disk, so size costs no memory.
(() => {
  const AT_ONCE = 4;
  let sending = null;

  // The user may leave the page while files are on their way.
  const show = (id, props) => document.getElementById(id) && window.dash_clientside.set_props(id, props);
  const zone = () => document.querySelector("#drop-zone, #walk-drop, #first-drop");

  // The empty Overview only takes the drop. Upload shows the progress, the questions and the outcomes.
  function openUpload() {
    return new Promise((opened) => {
      const watcher = new MutationObserver(() => {
        if (!document.getElementById("drop-zone")) return;
        watcher.disconnect();
        opened();
      });
      watcher.observe(document.body, { childList: true, subtree: true });
      document.querySelector("#first-drop a").click();
    });
  }

  // A walk is for the person on whose page it was dropped. If the user has moved on, it must not go to another.
  function hand(batch, person) {
    if (!person) return window.dash_clientside.set_props("uploaded-batch", { data: batch });
    if (zone()?.dataset.person === person) return window.dash_clientside.set_props("walk-batch", { data: batch });
    fetch(`/upload/${batch}`, { method: "DELETE" }).catch(() => null);
    const children = "You left the page before the walk had arrived, so it was not added. Drop it again.";
    window.dash_clientside.set_props("problem", { children, is_open: true });
  }

  async function walk(entry) {
    const path = entry.fullPath.slice(1);
    if (entry.isFile) return new Promise((done) => entry.file((file) => done([{ file, path }]), () => done([{ path }])));
    const reader = entry.createReader();
    const found = [];
    // A folder gives its entries a hundred at a time.
    for (let part; (part = await new Promise((done) => reader.readEntries(done, () => done([])))).length; ) {
      found.push(...(await Promise.all(part.map(walk))).flat());
    }
    return found;
  }

  async function put(batch, number, { file, path }, maxBytes, signal) {
    const request = (body, problem = "") =>
      fetch(`/upload/${batch}/${number}`, {
        method: "PUT",
        body,
        signal,
        headers: { "X-File-Path": encodeURIComponent(path.toWellFormed()), "X-File-Problem": problem },
      });
    let problem = "too-large";
    if (!file || file.size <= maxBytes) {
      if (file && (await request(file).catch(() => null))?.ok) return;
      problem = "unsent";
    }
    // The server notes the failure, so this file gets its outcome among the others.
    if (!(await request("", problem)).ok) throw new Error("refused");
  }

  async function send(files) {
    if (!files.length) {
      const children = "No file was found in what you dropped.";
      return window.dash_clientside.set_props("problem", { children, is_open: true });
    }
    if (zone().id === "first-drop") await openUpload();
    const { person } = zone().dataset;
    if (sending && sending.person === person) return sending.add(files);
    if (person) {
      show("walk-files", { children: "Reading…" });
      zone().scrollIntoView({ block: "center" });
    }
    const batch = [...crypto.getRandomValues(new Uint8Array(16))].map((n) => n.toString(16).padStart(2, "0")).join("");
    const maxBytes = Number(zone().dataset.maxBytes);
    const stop = new AbortController();
    const size = (list) => list.reduce((sum, { file }) => sum + (file?.size ?? 0) + 1, 0);
    let [next, sent, sentBytes, allBytes, shownAt] = [0, 0, 0, size(files), 0];
    const own = { stop, person, add: (more) => { files.push(...more); allBytes += size(more); } };
    sending = own;

    function report() {
      if (performance.now() - shownAt < 100) return;
      shownAt = performance.now();
      show("sending", { hidden: false });
      show("sending-status", { children: `Sending file ${Math.min(sent + 1, files.length)} of ${files.length}` });
      show("sending-bar", { value: Math.max(3, (100 * sentBytes) / allBytes) });
    }
    async function work() {
      while (next < files.length) {
        const item = files[next];
        report();
        await put(batch, next++, item, maxBytes, stop.signal);
        sent += 1;
        sentBytes += size([item]);
      }
    }

    try {
      await Promise.all(Array.from({ length: AT_ONCE }, work));
      hand(batch, person);
    } catch {
      if (!stop.signal.aborted) {
        const children = "The files could not be sent. Check that Plantar Dash is still running, then drop them again.";
        window.dash_clientside.set_props("problem", { children, is_open: true });
      }
      show("walk-files", { children: "The last files did not arrive." });
      stop.abort();
      fetch(`/upload/${batch}`, { method: "DELETE" }).catch(() => null);
    } finally {
      if (sending === own) sending = null;
      show("sending", { hidden: true });
    }
  }

  for (const kind of ["files", "folder", "walk"]) {
    const input = Object.assign(document.createElement("input"), { type: "file", id: `${kind}-input`, hidden: true });
    Object.assign(input, { multiple: true, webkitdirectory: kind === "folder" });
    input.addEventListener("change", () => {
      if (!input.files.length) return;
      send([...input.files].map((file) => ({ file, path: file.webkitRelativePath || file.name })));
      input.value = "";
    });
    document.body.append(input);
    document.addEventListener("click", ({ target }) => target.id === `choose-${kind}` && input.click());
  }
  document.addEventListener("click", ({ target }) => target.id === "cancel-sending" && sending?.stop.abort());
  window.addEventListener("beforeunload", (event) => sending && event.preventDefault());

  // A drop anywhere on a page with a drop zone counts; elsewhere it must not replace the dashboard with the file.
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone()?.classList.add("over");
  });
  document.addEventListener("dragleave", () => zone()?.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    event.preventDefault();
    if (!zone()) return;
    zone().classList.remove("over");
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    if (!dropped.length) return;
    const lists = dropped.map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? walk(entry) : [{ file, path: file.name }];
    });
    send((await Promise.all(lists)).flat());
  });
})();
