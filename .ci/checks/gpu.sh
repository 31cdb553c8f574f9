#!/usr/bin/env bash
# The build with the feature `gpu`, linted, and tested on Mesa's emulated GPU.
# Then the archive of this system.
set -euo pipefail

if [ ! -e /usr/include/vulkan ]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends libvulkan-dev
fi

# Debian's Mesa takes several times as long to compile the shaders.
mesa=${XDG_CACHE_HOME:-$HOME/.cache}/eii/mesa-26
if [ ! -e "$mesa/lib/libvulkan_lvp.so" ]; then
    command -v micromamba >/dev/null || { echo "this check needs micromamba, for Mesa" >&2; exit 1; }
    micromamba create -y -q -p "$mesa" -c conda-forge mesa-lavapipe=26
fi
export VK_DRIVER_FILES=$mesa/share/vulkan/icd.d

cargo clippy --workspace --all-targets --locked --features gpu -- -D warnings
EII_NEEDS_GPU=1 cargo test --package eii --package eii-reimpl --locked --features gpu gpu::

# A card with 50 MiB to spare runs a narrow beam, and is not asked to hold a wide one.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cc -shared -fPIC -Wall -Werror -DLOADER="\"$(realpath "$(cc -print-file-name=libvulkan.so)")\"" \
    -o "$scratch/libvulkan.so.1" .ci/full_card.c
on_full_card() {
    LD_LIBRARY_PATH=$scratch "${CARGO_TARGET_DIR:-target}/debug/eii" solve --method gpu-beam --seed 1 --unit 0 \
        --width "$1" --out "$scratch/$1" 2>&1
}
on_full_card 1024 | grep '/480'
(on_full_card 400k || true) | grep '^error: .*memory'

# With the tests named, the dependencies keep their features, and nothing is compiled twice.
archive=$(PROFILE=dev scripts/archive.sh "$(rustc --print host-tuple)" "${CARGO_TARGET_DIR:-target}/archives" \
    --package eii-reimpl --test cli)
scripts/try-archive.sh "$archive"
