// A page's figures as one file that stands by itself: with title, scale and legend, and as vectors. See saving.js.
(() => {
  const SVG = "http://www.w3.org/2000/svg";
  const FONT = "Arial, Helvetica, sans-serif"; // Journals ask for it, and every drawing program has one of these.
  const INK = "#1c2b33";
  const MUTED = "#566770";
  const ROWS = ".pictures, .profile-cards, .tiles";
  const CAPTIONS = ".caption:not(.groups *), .size:nth-child(2)";
  const PAD_PX = 14;
  const BAR_PX = 84;
  const LEAST_PANEL_PX = 170;
  const LEAST_SHEET_PX = 380;
  const MOST_SHEET_PX = 1300;
  const PIE_PX = { width: 360, height: 260 };
  const BANDS = 50;
  const MOST_CELLS = 6000; // A thermogram has more. It is a photograph, and stays one.
  const PNG_SCALE = 3;

  const plotIn = (graph) => graph.querySelector(".js-plotly-plot");
  const wordsOf = (part) => part?.innerText.replace(/\s+/g, " ").trim() ?? "";
  const isScaleAlone = (graph) => plotIn(graph).data.every((trace) => trace.marker?.showscale && trace.x?.[0] === null);

  // The figures that stand beside this one, each in the same place of its own card.
  function neighbours(graph) {
    const places = [...graph.closest(ROWS).children].map((child) => [...child.querySelectorAll(".graph")]);
    const place = places.find((graphs) => graphs.includes(graph)).indexOf(graph);
    return places.map((graphs) => graphs[place]).filter((one) => one && !isScaleAlone(one));
  }

  function headingOf(graph) {
    const holder = graph.parentElement.closest(".panel:has(h2)");
    return wordsOf(holder?.querySelector("h2"));
  }

  function captionOf(graph) {
    const captions = graph.closest("figure, .tile, .profile-card")?.querySelectorAll(CAPTIONS) ?? [];
    return [...captions].map(wordsOf).join("; ");
  }

  // What the card says of how to read its figures, without what to do with the mouse.
  function keyOf(graph) {
    const captions = graph.closest(".panel")?.querySelectorAll(":scope > .caption, :scope > .footer > .caption") ?? [];
    const sentences = [...captions].flatMap((caption) => wordsOf(caption).split(/(?<=\.) /));
    return sentences.filter((sentence) => !/\b(click|hover|drag)/i.test(sentence)).join(" ");
  }

  // Each has a title and a caption: the whole sheet's, those of any panels, and last the key at the foot.
  const labels = (graphs) => [...titles(graphs), ["", keyOf(graphs[0])]];

  function titles(graphs) {
    const own = graphs.map((graph) => [graph.dataset.title, captionOf(graph)]);
    if (graphs.length > 1) {
      const finding = document.querySelector(".headline") ?? document.querySelector("h1");
      const heading = headingOf(graphs[0].closest(ROWS)) || finding.firstChild.textContent.trim();
      return [[heading, ""], ...own];
    }
    const [[title, caption]] = own;
    const heading = headingOf(graphs[0]);
    const isRepeat = title.includes(heading.replace(/^\d+\s*/, ""));
    return [[title, [isRepeat ? "" : heading, caption].filter(Boolean).join(". ")]];
  }

  // Plotly draws a smoothed heatmap as pixels, and contours as paths.
  function asBands(trace) {
    if (trace.type !== "heatmap" || !trace.zsmooth || trace.zmin === undefined || trace.zmax === undefined) return trace;
    const size = (trace.zmax - trace.zmin) / BANDS;
    const contours = { start: trace.zmin + size / 2, end: trace.zmax, size, coloring: "fill", showlines: false };
    return { ...trace, type: "contour", autocontour: false, contours };
  }

  // A figure whose scale stands elsewhere on the page keeps it as an unused colour axis. See pressure_scale.py.
  function keptScale(graph) {
    const { data, layout } = plotIn(graph);
    const isUsed = data.some((trace) => trace.coloraxis || trace.marker?.coloraxis || trace.marker?.showscale);
    return layout.coloraxis && !isUsed ? JSON.stringify(layout.coloraxis) : null;
  }

  async function drawn(graph, withScale) {
    const plot = plotIn(graph);
    const data = plot.data.map(asBands);
    const layout = JSON.parse(JSON.stringify(plot.layout));
    let size = { width: Math.max(plot.clientWidth, LEAST_PANEL_PX), height: plot.clientHeight };
    layout.font = { ...layout.font, family: FONT };
    if (withScale) {
      const marker = { color: [layout.coloraxis.cmin], coloraxis: "coloraxis" };
      data.push({ type: "scatter", x: [null], y: [null], mode: "markers", marker, showlegend: false });
      if (layout.margin.autoexpand === false) layout.margin.r += BAR_PX;
      size.width += BAR_PX;
    }
    if (data[0]?.type === "pie") {
      data[0] = { ...data[0], textinfo: "value", textposition: "inside" };
      Object.assign(layout, { showlegend: true, legend: { x: 1, y: 0.5 } });
      size = PIE_PX;
    }
    const text = await Plotly.toImage({ data, layout }, { format: "svg", imageDataOnly: true, ...size });
    const picture = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    await Promise.all([...picture.querySelectorAll("image")].map(asCells));
    return { picture, ...size };
  }

  function element(name, attributes, parent) {
    const made = document.createElementNS(SVG, name);
    for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
    parent?.append(made);
    return made;
  }

  async function onCanvas(address, scale = 1) {
    const image = Object.assign(new Image(), { src: address });
    await image.decode();
    const size = { width: image.width * scale, height: image.height * scale };
    const canvas = Object.assign(document.createElement("canvas"), size);
    canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
    return canvas;
  }

  // Where a new run starts, among `length` things of which `differs` compares one with the one before. Then the end.
  const edges = (length, differs) => [...Array(length + 1).keys()].filter((i) => i % length === 0 || differs(i));

  // A heatmap's pixels as rectangles, which stay sharp at any size.
  async function asCells(image) {
    const canvas = await onCanvas(image.href.baseVal);
    const { width, height } = canvas;
    const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, width, height).data.buffer);
    const row = (y) => pixels.subarray(y * width, (y + 1) * width);
    const [left, top, across, down] = ["x", "y", "width", "height"].map((name) => +image.getAttribute(name));
    const transform = `translate(${left} ${top}) scale(${across / width} ${down / height})`;
    const cells = element("g", { transform, "shape-rendering": "crispEdges" });
    const ys = edges(height, (y) => row(y).some((pixel, x) => pixel !== pixels[(y - 1) * width + x]));
    for (const [i, y] of ys.slice(0, -1).entries()) {
      const own = row(y);
      const xs = edges(width, (x) => own[x] !== own[x - 1]);
      for (const [j, x] of xs.slice(0, -1).entries()) {
        const [red, green, blue, alpha] = new Uint8Array(own.buffer, own.byteOffset + 4 * x, 4);
        const cell = { x, y, width: xs[j + 1] - x, height: ys[i + 1] - y, fill: `rgb(${red},${green},${blue})` };
        if (alpha) element("rect", alpha < 255 ? { ...cell, opacity: alpha / 255 } : cell, cells);
      }
      if (cells.childElementCount > MOST_CELLS) return;
    }
    image.replaceWith(cells);
  }

  function wrapped(words, font, width) {
    const pen = Object.assign(document.createElement("canvas").getContext("2d"), { font });
    const lines = [];
    for (const word of words.split(" ").filter(Boolean)) {
      const longer = `${lines.at(-1)} ${word}`;
      if (lines.length && pen.measureText(longer).width <= width) lines[lines.length - 1] = longer;
      else lines.push(word);
    }
    return lines;
  }

  // Returns where the words end below.
  function write(sheet, words, { x, y, width }, size, weight = "normal") {
    const look = { "font-size": size, "font-weight": weight, fill: weight === "bold" ? INK : MUTED };
    for (const line of wrapped(words, `${weight} ${size}px ${FONT}`, width)) {
      element("text", { x, y: y + size, ...look }, sheet).textContent = line;
      y += Math.round(1.35 * size);
    }
    return y;
  }

  function writeLabel(sheet, [title, caption], box, size) {
    return write(sheet, caption, { ...box, y: write(sheet, title, box, size, "bold") }, 11);
  }

  const widthOf = (row) => row.reduce((sum, panel) => sum + panel.width + PAD_PX, -PAD_PX);

  function inRows(panels) {
    const rows = [[]];
    for (const panel of panels) {
      if (rows.at(-1).length && widthOf([...rows.at(-1), panel]) > MOST_SHEET_PX) rows.push([]);
      rows.at(-1).push(panel);
    }
    return rows;
  }

  // Returns where the row ends below.
  function placeRow(sheet, row, y, width) {
    const xs = row.map((_, i) => PAD_PX + (width - widthOf(row)) / 2 + widthOf(row.slice(0, i)) + PAD_PX);
    const ends = row.map((panel, i) => writeLabel(sheet, panel.label, { x: xs[i], y, width: panel.width }, 12));
    const top = Math.max(...ends) + 4;
    for (const [i, { picture }] of row.entries()) {
      element("g", { transform: `translate(${xs[i]} ${top})` }, sheet).append(picture);
    }
    return top + Math.max(...row.map((panel) => panel.height)) + PAD_PX;
  }

  async function svg(graphs, [label, ...panelLabels]) {
    const [, key] = panelLabels.pop();
    const scales = graphs.map(keptScale);
    const panels = [];
    for (const [i, graph] of graphs.entries()) {
      const [title, caption] = panelLabels[i] ?? [];
      const lettered = panelLabels.length ? [`(${String.fromCharCode(97 + i)}) ${title}`, caption] : ["", ""];
      const withScale = scales[i] !== null && scales[i] !== scales[i + 1]; // A shared scale follows its last panel.
      panels.push({ ...(await drawn(graph, withScale)), label: lettered });
    }
    const rows = inRows(panels);
    const width = Math.max(LEAST_SHEET_PX, ...rows.map(widthOf));
    const sheet = element("svg", { "font-family": FONT });
    element("title", {}, sheet).textContent = label[0];
    element("rect", { width: "100%", height: "100%", fill: "#fff" }, sheet);
    let y = writeLabel(sheet, label, { x: PAD_PX, y: PAD_PX, width }, 15) + 6;
    for (const row of rows) y = placeRow(sheet, row, y, width);
    const synthetic = document.querySelector("#page .tag.synthetic") ? "Synthetic data." : "";
    y = write(sheet, `${synthetic} ${key}`, { x: PAD_PX, y: y - 8, width }, 11) + 8;
    const whole = { width: width + 2 * PAD_PX, height: y, viewBox: `0 0 ${width + 2 * PAD_PX} ${y}` };
    for (const [name, value] of Object.entries(whole)) sheet.setAttribute(name, value);
    return new Blob([new XMLSerializer().serializeToString(sheet)], { type: "image/svg+xml" });
  }

  async function png(graphs, allLabels) {
    const address = URL.createObjectURL(await svg(graphs, allLabels));
    const canvas = await onCanvas(address, PNG_SCALE).finally(() => URL.revokeObjectURL(address));
    return new Promise((resolve) => canvas.toBlob(resolve));
  }

  // A slide's figure as a PNG in base 64, with two pixels for each of the sheet's. See ui/slides.py.
  async function ofSlide(holder) {
    const { data, layout } = plotIn(holder);
    const figure = { data, layout: { ...layout, font: { ...layout.font, family: FONT } } };
    const scale = 2 * new DOMMatrix(holder.style.transform).a;
    return Plotly.toImage(figure, { format: "png", imageDataOnly: true, width: layout.width, height: layout.height, scale });
  }

  window.plantarFigures = { neighbours, labels, svg, png, ofSlide };
})();
