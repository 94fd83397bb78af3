#!/bin/sh
# As root on Debian, install the servers, the browser and the tools that the tests use.
# Elsewhere do nothing: the suites that need them skip, and name the command.
set -eu

missing=""
ls /usr/share/postgresql/*/extension/postgis.control > /dev/null 2>&1 || missing="postgresql postgresql-postgis"
for program in redis-server curl jq openssl sqlite3; do
    command -v $program > /dev/null || missing="$missing $program"
done
[ -x /usr/sbin/nginx ] || missing="$missing nginx-light"
command -v ogr2ogr > /dev/null || missing="$missing gdal-bin"
command -v chromium > /dev/null || missing="$missing chromium fonts-liberation"

if [ -n "$missing" ] && [ "$(id -u)" = 0 ] && [ -f /etc/debian_version ]; then
    apt-get update -qq
    # shellcheck disable=SC2086
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi
