FROM node:22-bookworm-slim AS node

FROM python:3.11-slim-bookworm AS build
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules /usr/local/lib/node_modules
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
WORKDIR /source
COPY . .
RUN python -m venv /opt/vereda \
    && /opt/vereda/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim-bookworm
# rasterio's wheel links against the system's libexpat.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libexpat1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 --create-home vereda \
    && install -d -o vereda -g vereda -m 700 /data
COPY --from=build /opt/vereda /opt/vereda
ENV PATH=/opt/vereda/bin:$PATH VEREDA_DATA_DIR=/data
USER vereda
VOLUME /data
EXPOSE 8000
CMD ["vereda", "serve", "--host", "0.0.0.0"]
