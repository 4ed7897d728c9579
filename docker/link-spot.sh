#!/usr/bin/env bash
# Lets the current Python import Spot, and nothing else, from a conda environment of its version.
# usage: link-spot.sh ENVIRONMENT [SITE_PACKAGES]
set -euo pipefail
version=$(python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')
theirs=${1:?give the conda environment}/lib/python$version/site-packages
ours=${2:-$(python3 -c 'import sysconfig; print(sysconfig.get_path("purelib"))')}
if [[ ! -d $theirs/spot ]]; then
    echo "link-spot: $1 has no Spot for Python $version" >&2
    exit 1
fi
mkdir -p "$ours"
ln -sfn "$theirs"/spot "$theirs"/*buddy* "$ours"/
# Spot needs a newer C++ library than Ubuntu 22.04 has, and whichever is loaded first stays.
library=$(readlink -f "$1/lib/libstdc++.so.6")
echo "import ctypes; ctypes.CDLL('$library', ctypes.RTLD_GLOBAL)" >"$ours/spot-libstdc++.pth"
