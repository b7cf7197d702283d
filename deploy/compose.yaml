# docker compose -f deploy/compose.yaml up --detach
name: inbound

services:
  inbound:
    build:
      context: ..
      dockerfile: deploy/Containerfile
    # Only this machine can reach it. For others, put a proxy with TLS in front.
    ports: ["127.0.0.1:8025:8025"]
    volumes: ["library:/data"]
    env_file:
      - path: inbound.env
        required: false
    restart: unless-stopped
    # The work in hand is finished first, and the database stops last.
    stop_grace_period: 2m
    shm_size: 256m
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  library:
