ARG PYTHON_IMAGE=python:3.11-slim-bookworm
ARG NODE_IMAGE=node:22-bookworm-slim

FROM ${NODE_IMAGE} AS node

FROM ${PYTHON_IMAGE} AS build
RUN apt-get update \
    && apt-get install -y --no-install-recommends gcc libc6-dev \
    && rm -rf /var/lib/apt/lists/*
COPY --from=node /usr/local /opt/node
COPY . /source
RUN python -m venv /opt/tickwood \
    && PATH=$PATH:/opt/node/bin TICKWOOD_COMPILE=1 TICKWOOD_PAGES=1 \
    /opt/tickwood/bin/pip install --no-cache-dir /source

FROM ${PYTHON_IMAGE}
RUN useradd --uid 10001 --create-home tickwood && install -d -o tickwood -m 700 /data
COPY --from=build /opt/tickwood /opt/tickwood
ENV PATH=/opt/tickwood/bin:$PATH \
    TICKWOOD_DATA_DIR=/data \
    TICKWOOD_HOST=0.0.0.0 \
    TICKWOOD_PORT=7777
# By number, so that Kubernetes can tell that it is not root.
USER 10001
WORKDIR /home/tickwood
VOLUME /data
EXPOSE 7777
# It asks its own server, whose certificate is for the public name, and so doesn't verify that.
HEALTHCHECK --interval=15s --timeout=5s --start-period=15s CMD ["python", "-c", \
    "import http.client as h, os, ssl, sys; \
    at = ('127.0.0.1', int(os.environ['TICKWOOD_PORT'])); \
    tls = os.environ.get('TICKWOOD_TLS_CERT') and ssl._create_unverified_context(); \
    server = h.HTTPSConnection(*at, context=tls) if tls else h.HTTPConnection(*at); \
    server.request('GET', '/healthz'); \
    sys.exit(server.getresponse().status != 200)"]
ENTRYPOINT ["tickwood"]
CMD ["serve"]
