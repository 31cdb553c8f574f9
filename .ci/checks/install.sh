#!/usr/bin/env bash
# The packaged crates hold all that the program needs: built from them alone, it solves.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cargo package --workspace --no-verify --allow-dirty --quiet --target-dir "$scratch/packaged"
patches=()
for crate in "$scratch"/packaged/package/*.crate; do
    tar -xzf "$crate" -C "$scratch"
    folder=$(basename "$crate" .crate)
    name=${folder%-*}
    if [ "$name" = eii ]; then
        program=$scratch/$folder
    else
        patches+=(--config "patch.crates-io.$name.path='$scratch/$folder'")
    fi
done
cargo install --debug --quiet --path "$program" --root "$scratch/root" --target-dir target/packaged "${patches[@]}"

cd "$scratch"
root/bin/eii solve --seed 1 --nodes 200k | grep 'all five clues'
