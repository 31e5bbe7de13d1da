FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /usr/local

FROM debian:bookworm-slim
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --system --create-home --home-dir /data turnwise
COPY --from=build /usr/local/bin/turnwise /usr/local/bin/
USER turnwise
ENV TURNWISE_LISTEN=0.0.0.0:8080 TURNWISE_STORE=/data/turnwise.db
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["turnwise"]
CMD ["serve", "/project"]
