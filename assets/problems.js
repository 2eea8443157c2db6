// The message that something did not work: when it shows without the server's help, and when it goes.
(() => {
  const UNREACHABLE = "The dashboard does not answer. See that it is still running, then try again.";
  const setProblem = (properties) => window.dash_clientside.set_props("problem", properties);
  const showProblem = (words) => setProblem({ children: words, is_open: true });

  // It is about the last thing that was tried, so it goes with the next try.
  function clearProblem(event) {
    const isTry = event.type !== "click" || event.target.closest("a, button");
    if (isTry && !event.target.closest("#problem") && document.querySelector("#problem.show")) {
      setProblem({ is_open: false });
    }
  }
  for (const type of ["click", "change", "drop"]) document.addEventListener(type, clearProblem, true);

  // Dash shows nothing when the server is away, or turns a request away.
  const plainFetch = window.fetch;
  window.fetch = async (...request) => {
    const isCallback = String(request[0]).includes("/_dash-update-component");
    const reply = await plainFetch(...request).catch((error) => {
      if (isCallback) showProblem(UNREACHABLE);
      throw error;
    });
    if (reply.status === 401) {
      location.assign(`/login?next=${encodeURIComponent(location.pathname + location.search)}`);
      return new Promise(() => {});
    }
    if (reply.status === 403) {
      if (reply.headers.get("Content-Type").includes("html")) location.reload();
      else showProblem(await reply.clone().text());
    }
    if (isCallback && [502, 503, 504].includes(reply.status)) showProblem(UNREACHABLE);
    return reply;
  };
})();
