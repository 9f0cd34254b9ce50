#!/bin/sh
# Makes Temporal's two databases in PostgreSQL, or brings them up to date. It runs in Temporal's admin-tools image.
set -eu

for pair in temporal:temporal temporal_visibility:visibility; do
  sql() {
    temporal-sql-tool --plugin postgres12 --endpoint postgres --port 5432 --user temporal --database "${pair%:*}" "$@"
  }
  sql create-database
  sql setup-schema --version 0.0
  sql update-schema --schema-dir "/etc/temporal/schema/postgresql/v12/${pair#*:}/versioned"
done
