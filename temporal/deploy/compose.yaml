# Temporal on PostgreSQL, its web UI, and an offline Kubo node. Neither Temporal nor Kubo asks for a credential here,
# so their ports are on loopback: hosts reach only the coordinator's gateway. See docs/deployment.md.
name: assay

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, temporal]
      interval: 2s
      retries: 60
    restart: unless-stopped

  schema:
    image: &tools temporalio/admin-tools:1.31.0
    entrypoint: [sh, /assay/set-up-schema.sh]
    environment:
      SQL_PASSWORD: *password
    volumes: [".:/assay:ro"]
    depends_on:
      postgres: {condition: service_healthy}

  temporal:
    image: temporalio/server:1.31.0
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: *password
      DYNAMIC_CONFIG_FILE_PATH: /assay/dynamic-config.yaml
    volumes: [".:/assay:ro"]
    ports: ["127.0.0.1:7233:7233"]
    depends_on:
      schema: {condition: service_completed_successfully}
    restart: unless-stopped

  namespace:
    image: *tools
    entrypoint: [sh, /assay/set-up-namespace.sh]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    volumes: [".:/assay:ro"]
    depends_on: [temporal]

  ui:
    image: temporalio/ui:2.39.0
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports: ["127.0.0.1:8233:8080"]
    depends_on: [temporal]
    restart: unless-stopped

  ipfs:
    image: ipfs/kubo:v0.40.1
    command: [daemon, --offline]
    environment:
      IPFS_TELEMETRY: "off"
    volumes: [ipfs:/data/ipfs, "./private-kubo.sh:/container-init.d/private-kubo.sh:ro"]
    ports: ["127.0.0.1:5001:5001"]
    restart: unless-stopped

volumes:
  postgres:
  ipfs:
