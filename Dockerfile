FROM python:3.11-slim AS build
RUN pip install --no-cache-dir 'uv>=0.13,<0.14'
ENV UV_PROJECT_ENVIRONMENT=/opt/restock UV_COMPILE_BYTECODE=1 UV_LINK_MODE=copy UV_PYTHON_DOWNLOADS=never
WORKDIR /source
# The dependencies come first, so that a change to the code does not install them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --extra ocr --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --extra ocr --no-editable

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home restock && install -d -m 700 -o restock /data
COPY --from=build /opt/restock /opt/restock
ENV PATH=/opt/restock/bin:$PATH RESTOCK_DATA_DIR=/data PYTHONUNBUFFERED=1
USER restock
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["restock", "serve", "--host", "0.0.0.0"]
