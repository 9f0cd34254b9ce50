#!/bin/sh
# Keeps the Kubo container out of the public network. Its image runs this before each start.
set -eu

ipfs config profile apply autoconf-off >/dev/null
ipfs config --json Bootstrap '[]'
ipfs config --json Addresses.Swarm '[]'
ipfs config --json Addresses.Gateway '[]'
