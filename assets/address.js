// The address decides the view. Every change to it comes through here; see ui/addresses.py.
(() => {
  // When each form's draft was last saved or discarded. See ui/forms.py.
  const settled = {};
  let shownAddress = null;
  let endedJob = null;

  function draw(searches) {
    shownAddress = location.href;
    const view = { path: location.pathname, search: location.search, searches, settled: { ...settled } };
    window.dash_clientside.set_props("view", { data: { ...view, at: performance.now() } });
  }

  function write(path, query, push) {
    const address = new URL(path ?? location.href, location.href);
    for (const [name, value] of Object.entries(query)) {
      if (value === null) address.searchParams.delete(name);
      else address.searchParams.set(name, value);
    }
    if (address.href === location.href) return;
    if (push) history.pushState(null, "", address);
    else history.replaceState(null, "", address);
    shownAddress = location.href;
    // dcc.Location reports only an address that differs from the last one it knew, so it must hear of this one.
    window.dispatchEvent(new PopStateEvent("popstate"));
  }

  function isAt(settings) {
    const present = new URLSearchParams(location.search);
    return Object.entries(settings).every(([name, value]) => present.get(name) === String(value));
  }

  // A slow answer for a page that the user has left must not change the address.
  function show(shown) {
    if (shown && shown.path === location.pathname) write(null, shown.query, false);
  }

  window.dash_clientside = {
    ...window.dash_clientside,
    address: {
      follow() {
        if (location.href !== shownAddress) draw();
      },
      change(change) {
        if (!isAt(change.only_at ?? {})) return;
        // Two polls may both report a job's end, and a second drawing would undo what was typed after the first.
        if (change.only_at?.job) {
          if (change.only_at.job === endedJob) return;
          endedJob = change.only_at.job;
        }
        write(change.path, change.query, change.push);
        for (const draft of change.settled ?? []) settled[draft] = change.at;
        draw(change.searches);
      },
      show,
      pin(shown) {
        show(shown);
        return window.dash_clientside.no_update;
      },
    },
  };
})();
