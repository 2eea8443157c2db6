FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv==0.14.0
ENV UV_PROJECT_ENVIRONMENT=/app UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /source
# The dependencies come first, so that a change to the source does not install them again.
COPY pyproject.toml uv.lock README.md ./
RUN uv sync --frozen --no-dev --no-install-project
COPY assets assets
COPY plantar_dash plantar_dash
RUN uv sync --frozen --no-dev --no-editable

FROM python:3.13-slim
RUN useradd --uid 10001 --create-home plantar && install -d -m 700 -o plantar -g plantar /study
COPY --from=build /app /app
# The install is read-only to its user, so numba keeps its compiled kernels elsewhere.
ENV PATH=/app/bin:$PATH NUMBA_CACHE_DIR=/tmp/numba
USER 10001
VOLUME /study
EXPOSE 8050
# Process 1 ignores a signal that it has no handler for, and Python has one only for this.
STOPSIGNAL SIGINT
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8050); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["plantar-dash", "--study", "/study", "--host", "0.0.0.0", "--port", "8050", "--no-browser"]
