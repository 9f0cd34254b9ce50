#!/bin/sh
# Makes a namespace ready for Assay, and can be run again. The server and the credentials are the temporal CLI's own:
# TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE and the rest.
set -eu

namespace=${TEMPORAL_NAMESPACE:-default}
# Each run is exported when it closes, so this only has to outlast the longest time without a coordinator.
retention=${ASSAY_RETENTION:-720h}

# A namespace that has just been made is not known to every service at once.
patiently() {
  tries=0
  until "$@"; do
    tries=$((tries + 1))
    [ "$tries" -lt 30 ] || return 1
    sleep 2
  done
}

patiently temporal operator cluster health >/dev/null
if temporal operator namespace describe --namespace "$namespace" >/dev/null 2>&1; then
  temporal operator namespace update --namespace "$namespace" --retention "$retention"
else
  temporal operator namespace create --namespace "$namespace" --retention "$retention"
fi
patiently temporal operator search-attribute create --namespace "$namespace" \
  --name AssayJobName --type Keyword --name AssayJobState --type Keyword
