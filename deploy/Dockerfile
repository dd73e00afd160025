# From the unpacked distribution: docker build -f deploy/Dockerfile -t belfry .
FROM eclipse-temurin:17-jre-noble

# tini reaps the processes that tasks leave behind, which the JVM would not do as the first process.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home --home-dir /var/lib/belfry belfry

COPY lib /opt/belfry/lib
COPY bin /opt/belfry/bin

ENV PATH=/opt/belfry/bin:$PATH \
    XDG_STATE_HOME=/var/lib/belfry \
    BELFRY_MONITOR_HOST=0.0.0.0 \
    BELFRY_MONITOR_PORT=9464

USER 10001:10001
WORKDIR /var/lib/belfry
EXPOSE 8080 9464
HEALTHCHECK --interval=10s --start-period=2m CMD ["curl", "--fail", "--silent", "http://127.0.0.1:9464/readyz"]
# Temurin's own entry point has the JVM trust /certificates/*.crt, if USE_SYSTEM_CA_CERTS is set.
ENTRYPOINT ["tini", "--", "/__cacert_entrypoint.sh", "belfry"]
CMD ["--help"]
