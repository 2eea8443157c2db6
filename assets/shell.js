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
  Outcome: ({ value }) =>
    React.createElement("span", { className: `tag ${value}` }, value.replace("-", " ")),
};
