# Scaled mode behind HTTPS. docs/operator.md says what goes in .env.
x-aside: &aside
  build: .
  restart: unless-stopped
  stop_grace_period: 60s # a worker finishes its exports first
  env_file: .env
  environment:
    ASIDE_PUBLIC_URL: https://${SITE:?Put your host name in .env, as SITE}
    DATABASE_URL: postgresql://aside@postgresql/aside
    DATABASE_PASSWORD: ${POSTGRES_PASSWORD:?Put one in .env}
    REDIS_URL: redis://redis
    FORWARDED_ALLOW_IPS: "*" # only the proxy can reach these processes
  volumes: [data:/data]
  depends_on:
    postgresql: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web-1: &web
    <<: *aside
    command: [serve]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/ready')"]
      start_period: 60s
  web-2: *web
  worker:
    <<: *aside
    command: [worker]
  beat:
    <<: *aside
    command: [beat]

  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      SITE: ${SITE}
      UPSTREAMS: web-1:8000 web-2:8000
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]

  postgresql:
    image: postgres:15
    restart: unless-stopped
    # Its log would otherwise quote the row or statement that failed.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    environment:
      POSTGRES_USER: aside
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, aside]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # nothing in it needs to last

volumes:
  certificates:
  data:
  database:
