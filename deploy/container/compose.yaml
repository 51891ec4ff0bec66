# In this folder:
#
#     mkdir -m 700 secrets
#     head -c 32 /dev/urandom | base64 > secrets/admin.token
#     chmod 644 secrets/admin.token
#     docker compose up -d
#
# Compose mounts the token's file with its owner and mode as they are, and npcd is user 7168. So anyone may read the
# file, and the folder keeps the machine's other users out. Settings go in compose.override.yaml, under `environment`.
name: npcd

services:
  npcd:
    image: npcd:0.1.0
    build:
      context: ../..
      dockerfile: deploy/container/Dockerfile
    # No registry has the image.
    pull_policy: build
    ports:
      # npcd speaks plain HTTP, and a port that Docker publishes gets past firewalls such as ufw.
      - ${NPCD_PUBLISH:-127.0.0.1:7168}:7168
    volumes:
      - worlds:/var/lib/npcd
    secrets:
      - npcd_admin_token
    restart: unless-stopped
    stop_grace_period: 90s
    read_only: true
    # For SQLite's temporary files.
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    ulimits:
      nofile: 65536
    # Unlike the default driver, this one rotates its files.
    logging:
      driver: local

volumes:
  worlds:

secrets:
  npcd_admin_token:
    file: secrets/admin.token
