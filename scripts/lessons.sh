#!/usr/bin/env bash
# Rebuilds the named sets of shipped lessons from nothing, or with no name all of them. Each takes ten to twenty core-minutes.
# EII names the program to train with; by default the release build is made.
set -euo pipefail
cd "$(dirname "$0")/.."

[ -n "${EII:-}" ] || cargo build --release --locked --package eii
eii=$(realpath "${EII:-${CARGO_TARGET_DIR:-target}/release/eii}")
cd constants/data/lessons

built=()
build() {
    [[ " ${built[*]:-} " != *" $1 "* ]] || return 0
    local flags
    case $1 in
    score) flags=(--clues one --fresh --lessons-only --nodes 1e10) ;;
    score-five-clues) flags=(--fresh --run-out "4,6,8" --lessons-only --nodes 1e10) ;;
    clean) build score && flags=(--goal clean --clues one --constants score.toml --lessons-only --nodes 1e10) ;;
    linear) build score && flags=(--goal linear --clues one --constants score.toml --lessons-only --nodes 6e9) ;;
    inner-score) flags=(--only inner --clues none --fresh --run-out "18,20,7" --nodes 1.2e10) ;;
    inner-clean) flags=(--only inner --clues none --goal clean --fresh --run-out "15,20,7" --nodes 8e9) ;;
    *) echo "there is no set named $1" >&2 && exit 2 ;;
    esac
    "$eii" tune "${flags[@]}" --out "$1.toml" --force || exit
    built+=("$1")
}

[ $# -gt 0 ] || set -- score score-five-clues clean linear inner-score inner-clean
for name; do
    build "$name"
done
