# From the project's root: docker build -f deploy/Dockerfile -t sitemapcrawl .
FROM python:3.11-slim-bookworm

COPY pyproject.toml README.md /src/
COPY sitemapcrawl /src/sitemapcrawl
RUN pip install --no-cache-dir "/src[s3]" \
    && rm -r /src \
    && useradd --uid 1000 --create-home --home-dir /data sitemapcrawl \
    && chmod 755 /data

USER 1000
WORKDIR /data
ENV SCRAPY_SETTINGS_MODULE=sitemapcrawl.settings
ENTRYPOINT ["sitemapcrawl"]
CMD ["--help"]
