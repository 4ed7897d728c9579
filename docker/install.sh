#!/usr/bin/env bash
# Installs the library into the current Python, and builds wary_ros into the workspace given.
# usage: install.sh WORKSPACE [EXTRAS], with ROS sourced. The base image's torch is kept.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
workspace=${1:?give the folder to build into}

kept=$(mktemp)
trap 'rm -f "$kept"' EXIT
python3 -m pip list --format=freeze | grep -iE '^(torch|torchvision)==' >"$kept" || true
python3 -m pip install --no-cache-dir --constraint "$kept" "$root${2:+[$2]}"
colcon --log-base /dev/null build --paths "$root" --merge-install \
    --build-base "$workspace/build" --install-base "$workspace/install"
