# This file has not been built: it only repeats the README's install steps.
#   docker build -t learnability .
#   docker run --rm -v "$PWD:/work" --user "$(id -u)" learnability run
FROM python:3.11-slim

COPY . /src
RUN pip install --no-cache-dir /src \
    && rm -r /src \
    && useradd --create-home researcher \
    && install -d -o researcher /work

# Any user may write there, so --user works too.
ENV XDG_CACHE_HOME=/tmp/cache MPLCONFIGDIR=/tmp/matplotlib
USER researcher
WORKDIR /work
ENTRYPOINT ["harness"]
CMD ["--help"]
