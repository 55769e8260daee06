# One replica and its database. Put POSTGRES_PASSWORD and HARDWON_SERVER_KEY in deploy/.env; see docs/team.md.
name: hardwon

services:
  server:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      HARDWON_DATABASE_URL: postgresql://hardwon:${POSTGRES_PASSWORD:?}@database/hardwon
      HARDWON_SERVER_KEY: ${HARDWON_SERVER_KEY:?}
      # The port is open only to this machine. Others come through your proxy, which ends TLS.
      HARDWON_BEHIND_PROXY: "true"
    ports: ["127.0.0.1:8750:8750"]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    stop_grace_period: 20s
    restart: unless-stopped
    depends_on:
      database: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8750/readyz')"]

  database:
    image: pgvector/pgvector:pg17
    environment:
      POSTGRES_USER: hardwon
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [database:/var/lib/postgresql/data]
    shm_size: 256mb
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hardwon]
      interval: 3s
      retries: 20

volumes:
  database:
