# Set SITE_URL, RUN and REDIS_PASSWORD (letters and digits), then:
#   docker compose -f deploy/compose.yaml up --build --scale worker=4
services:
  redis:
    image: redis:7
    # No port is published, so only the workers reach it.
    command:
      - redis-server
      - /etc/redis/redis.conf
      - --bind
      - 0.0.0.0
      - --requirepass
      - ${REDIS_PASSWORD:?set REDIS_PASSWORD}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes:
      - ./redis.conf:/etc/redis/redis.conf:ro
      - redis:/data
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 2s
      retries: 300 # a large store takes minutes to load
    restart: unless-stopped

  worker:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    # With a name for the run, a worker that restarts after its end does not begin another crawl.
    command:
      - crawl
      - ${SITE_URL:?set SITE_URL to the site to crawl}
      - --run
      - ${RUN:?set RUN to a new name for each crawl}
      - --concurrency
      - ${CONCURRENCY:-8}
    environment:
      SITEMAPCRAWL_REDIS_URL: redis://:${REDIS_PASSWORD}@redis
    volumes:
      - results:/data # shared, because any worker may be the one that publishes
    depends_on:
      redis:
        condition: service_healthy
    init: true
    restart: on-failure:3

volumes:
  redis:
  results:
