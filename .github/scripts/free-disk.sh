#!/usr/bin/env bash
# Deletes SDKs from a runner of GitHub's, one at a time, while it is short of room for A0's image.
set -euo pipefail
# The image is 9 GB, and a pull also holds its compressed layers.
needed_gb=20

for sdk in /usr/local/lib/android /usr/share/dotnet; do
    free_kb=$(df -Pk "$HOME" | awk 'NR == 2 { print $4 }')
    [ "$free_kb" -lt $((needed_gb << 20)) ] || exit 0
    echo "Only $((free_kb >> 20)) GB are free, so $sdk is deleted"
    sudo rm -rf "$sdk"
done
