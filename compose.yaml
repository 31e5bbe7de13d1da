# Two replicas on one PostgreSQL, at 127.0.0.1:8081 and :8082. Either takes any request.
x-replica: &replica
  build: .
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    postgres: {condition: service_healthy}
  environment:
    TURNWISE_API_KEY: ${TURNWISE_API_KEY:?set TURNWISE_API_KEY}
    # The database is reachable only on this file's own network.
    TURNWISE_STORE: postgres://turnwise:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}@postgres/turnwise?sslmode=disable
    TURNWISE_OPERATOR_KEYS:
    TURNWISE_METRICS_KEY:
    OPENAI_API_KEY:
    OPENAI_BASE_URL:
    OPENAI_MODEL:
  volumes:
    - ${TURNWISE_PROJECT:-./examples/lunch_order}:/project:ro

services:
  first:
    <<: *replica
    ports: ["127.0.0.1:8081:8080"]
  second:
    <<: *replica
    ports: ["127.0.0.1:8082:8080"]
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: turnwise
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, turnwise]
      interval: 2s
      retries: 30
    volumes:
      - postgres:/var/lib/postgresql/data

volumes:
  postgres:
