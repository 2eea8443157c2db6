// The address bar, and the cells of long tables.

// When each form's draft was last saved or discarded. See web/components/forms.py.
const settled = {};

window.dash_clientside = {
  ...window.dash_clientside,
  plantar: {
    currentView(_href, refresh) {
      const refreshed = window.dash_clientside.callback_context.triggered_id === "refresh";
      if (refreshed) {
        const address = new URL(location.href);
        for (const [name, value] of Object.entries(refresh.query)) address.searchParams.set(name, value);
        history.replaceState(null, "", address);
        for (const draft of refresh.settled ?? []) settled[draft] = refresh.at;
      }
      const searches = refreshed && refresh.searches;
      return { path: location.pathname, search: location.search, searches, settled: { ...settled }, at: performance.now() };
    },
    isAsStored() {
      const { inputs_list: controls, states_list: [stored] } = window.dash_clientside.callback_context;
      return controls.every(({ id, value }) => String(value ?? "") === String(stored.value[id] ?? ""));
    },
    filterGrid: (words, options) => ({ ...options, quickFilterText: words }),
    showAddress(address) {
      // A slow answer for a page that the user has left must not change the address.
      if (address && address.split("?")[0] === location.pathname) history.replaceState(null, "", address);
    },
  },
};

// React sets these as text, so a name can never become markup.
window.dashAgGridComponentFunctions = {
  PageLink: ({ value, data }) =>
    React.createElement(window.dash_core_components.Link, { href: data.link }, value),
  Outcome: ({ value }) =>
    React.createElement("span", { className: `tag ${value}` }, value.replace("-", " ")),
};

// Dash shows nothing when the server turns a request away.
{
  const plainFetch = window.fetch;
  window.fetch = async (...request) => {
    const reply = await plainFetch(...request);
    if (reply.status === 401) {
      location.assign(`/login?next=${encodeURIComponent(location.pathname + location.search)}`);
      return new Promise(() => {});
    }
    if (reply.status === 403) {
      if (reply.headers.get("Content-Type").includes("html")) location.reload();
      else window.dash_clientside.set_props("problem", { children: await reply.clone().text(), is_open: true });
    }
    return reply;
  };
}
