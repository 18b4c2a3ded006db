# ReStock behind a TLS proxy on the host. docs/deploying.md says what goes in .env.
name: restock

x-restock: &restock
  build: .
  restart: unless-stopped
  init: true
  stop_grace_period: 30s
  env_file: .env
  environment:
    RESTOCK_BASE_URL: ${RESTOCK_BASE_URL:?put the https address that people will use in .env}
    DATABASE_URL: postgres://restock:${POSTGRES_PASSWORD:?put a password from `openssl rand -hex 24` in .env}@postgres/restock
    REDIS_URL: redis://redis:6379/0
    RESTOCK_LOG_FORMAT: ${RESTOCK_LOG_FORMAT:-json}
    # The host's proxy arrives from the network's gateway.
    FORWARDED_ALLOW_IPS: 172.30.77.1
  volumes:
    - data:/data
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *restock
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s

  worker:
    <<: *restock
    command: restock worker --no-beat

  beat:
    <<: *restock
    command: restock beat

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: restock
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, restock]
      interval: 5s
      start_period: 30s

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

networks:
  default:
    ipam:
      config:
        - {subnet: 172.30.77.0/24, gateway: 172.30.77.1}

volumes:
  data:
  postgres:
