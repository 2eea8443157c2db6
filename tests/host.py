"""Serves the browser tests' studies. A process for each would spend most of the suite's time loading libraries."""

import gc
import importlib
import sys
import threading
from pathlib import Path

from plantar_dash.pipeline.opening import open_study
from plantar_dash.web.serving import listening_server


def main():
    """Each line of input is `serve FOLDER`, which is answered with the launch link, or `stop LINK`."""
    importlib.import_module("plantar_dash.web.warm")
    gc.freeze()
    servers = {}
    for line in sys.stdin:
        order, argument = line.rstrip("\n").split(" ", 1)
        if order == "serve":
            server, link = listening_server(open_study(Path(argument)), "127.0.0.1", 0)
            servers[link] = server
            threading.Thread(target=server.run, daemon=True).start()
            print(link, flush=True)
        else:
            server = servers.pop(argument)
            server.task_dispatcher.shutdown()
            server.trigger.pull_trigger(server.close)  # In the server's own thread, which is waiting on its sockets.
            print("stopped", flush=True)


if __name__ == "__main__":
    main()
