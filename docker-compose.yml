# The team deployment. docs/deployment.md says how to make the two passwords that it needs.
name: vereda

x-vereda: &vereda
  build: .
  init: true
  restart: unless-stopped
  env_file: .env # any other setting
  environment:
    VEREDA_DATABASE_URL: postgresql://vereda:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/vereda
    VEREDA_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    VEREDA_PUBLIC_URL: ${VEREDA_PUBLIC_URL:-}
    VEREDA_LOG_FORMAT: json
  volumes:
    - files:/data
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-worker: &worker
  <<: *vereda
  stop_grace_period: 1m
  healthcheck:
    test: [CMD, vereda, check]
    interval: 1m
    timeout: 30s

services:
  postgres:
    image: postgis/postgis:17-3.5
    restart: unless-stopped
    environment:
      POSTGRES_USER: vereda
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that initialises the database listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=vereda]
      interval: 5s
      retries: 30

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    user: redis
    # Nothing is saved: the jobs table is the truth, and lost messages are sent again.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep PONG]
      interval: 5s

  migrate:
    <<: *vereda
    restart: "no"
    command: [vereda, migrate]
    depends_on:
      postgres: { condition: service_healthy }

  api:
    <<: *vereda
    command: [vereda, serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${VEREDA_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/api/v1/ready")
      interval: 10s
      start_period: 1m

  worker:
    <<: *worker
    command: [vereda, worker, --queue, long]

  quick-worker:
    <<: *worker
    command: [vereda, worker, --queue, quick]

  review-worker:
    <<: *worker
    command: [vereda, worker, --queue, review]

volumes:
  database:
  files:
