// Unsaved forms, and the cells of long tables.

window.dash_clientside = {
  ...window.dash_clientside,
  plantar: {
    isAsStored() {
      const { inputs_list: controls, states_list: [stored] } = window.dash_clientside.callback_context;
      return controls.every(({ id, value }) => String(value ?? "") === String(stored.value[id] ?? ""));
    },
    filterGrid: (words, options) => ({ ...options, quickFilterText: words }),
  },
};

// React sets these as text, so a name can never become markup.
window.dashAgGridComponentFunctions = {
  PageLink: ({ value, data }) =>
    data.link ? React.createElement(window.dash_core_components.Link, { href: data.link }, value) : value,
  // A profile's name starts with its number.
  Profile({ value, colours }) {
    const [, number, name] = value?.match(/^(\d+) (.*)/) ?? [];
    if (!colours[number]) return value;
    const chip = React.createElement("span", { className: "chip", style: { background: colours[number] } }, number);
    return React.createElement("span", { className: "profile-name" }, chip, " ", name);
  },
  Flags({ value, tones }) {
    const flags = value ? value.split(", ") : [];
    const tags = flags.map((flag) => React.createElement("span", { key: flag, className: `tag ${tones[flag] ?? ""}` }, flag));
    return React.createElement("span", { className: "flags" }, tags);
  },
  // The value stays in ISO form, which sorts. The months are spelled as on the server.
  Day({ value }) {
    const [, year, month, day] = value?.match(/^(\d{4})-(\d\d)-(\d\d)$/) ?? [];
    return year ? `${Number(day)} ${"JanFebMarAprMayJunJulAugSepOctNovDec".match(/.../g)[month - 1]} ${year}` : value;
  },
  Outcome: ({ value }) =>
    React.createElement("span", { className: `tag ${value}` }, value.replace("-", " ")),
};

// Dash loads Plotly for the first figure, which then waits a second. So it is loaded while the first page is being read.
setTimeout(() => {
  if (window.Plotly || document.querySelector("script[src*='plotly.min.js']")) return;
  const src = "/_dash-component-suites/plotly/package_data/plotly.min.js";
  document.head.append(Object.assign(document.createElement("script"), { src, async: true }));
}, 4000);
