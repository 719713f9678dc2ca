#!/bin/sh
# Stages over-built/after on top of over-built/before in a scratch repository, and runs the gate on it.
# Succeeds if the gate blocks the change, as it should.
set -eu
example=$(cd "$(dirname "$0")/over-built" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

export GIT_CONFIG_GLOBAL=/dev/null
git init -q -b main
cp -R "$example/before/." .
git add -A
git -c user.name=demo -c user.email=demo@example.com commit -qm "A small shop"
cp -R "$example/after/." .
git add -A

echo '$ ratchet-gate --mode strict'
ratchet-gate --mode strict && status=0 || status=$?
test "$status" -eq 1
