FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY pyproject.toml uv.lock README.md ./
COPY assets assets
COPY plantar_dash plantar_dash
RUN UV_PROJECT_ENVIRONMENT=/app uv sync --frozen --no-dev --no-editable --compile-bytecode

FROM python:3.13-slim
RUN useradd --create-home plantar && install -d -m 700 -o plantar /study
COPY --from=build /app /app
USER plantar
VOLUME /study
EXPOSE 8050
CMD ["/app/bin/plantar-dash", "--study", "/study", "--host", "0.0.0.0", "--port", "8050", "--no-browser"]
