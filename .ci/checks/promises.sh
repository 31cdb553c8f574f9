#!/usr/bin/env bash
# A program that was written against the released libraries still compiles. The release's own command line is
# such a program, and cargo-semver-checks looks at every other public item.
# cli/tests/stored.rs holds us to the files that the release wrote.
set -euo pipefail

release=fe5592c
libraries=(eii-constants eii-format eii-recover eii-reimpl)
checker=0.47.0
# The feature `gpu` has public items too. WITHOUT_GPU=1 leaves them out, which saves compiling wgpu.
features=(--all-features)
[ -z "${WITHOUT_GPU:-}" ] || features=()

root=$PWD
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR
scratch=$CARGO_TARGET_DIR/promises

# The checker is built once for each machine, without optimisation, which would cost more time than it saves.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/eii/cargo-semver-checks-$checker
if [ ! -x "$tools/bin/cargo-semver-checks" ]; then
    env -u CARGO_TARGET_DIR cargo install --debug --locked --quiet --root "$tools" "cargo-semver-checks@$checker" \
        --config 'profile.dev.package."*".opt-level=0' --config profile.dev.debug=false
fi

git cat-file -e "$release^{commit}" || { echo "promises: this clone lacks the release, $release" >&2; exit 1; }
rm -rf "$scratch"

# Copies files of the release. Its version is marked, so that Cargo never takes its build products for today's.
unpack() {
    mkdir -p "$scratch/$1"
    git archive "$release" Cargo.toml "${@:2}" | tar -x -C "$scratch/$1"
    sed -i 's/^version = "\(.*\)"/version = "\1+released"/' "$scratch/$1/Cargo.toml"
}

unpack caller cli eii-format/tests recover/tests
cp Cargo.lock "$scratch/caller"
sed -i -e 's/^members = .*/members = ["cli"]/' \
    -e "s|{ path = \"\(.*\)\", version = .*|{ path = \"$root/\1\" }|" "$scratch/caller/Cargo.toml"
printf '[workspace.lints.rust.deprecated]\nlevel = "allow"\n' >>"$scratch/caller/Cargo.toml"
cargo check --quiet --all-targets "${features[@]}" --manifest-path "$scratch/caller/Cargo.toml"

# The checker reads rustdoc's JSON, which is not yet stable. Only rustdoc is told to allow that, so the
# dependencies that are already compiled stay as they are.
cat >"$scratch/rustdoc" <<'SCRIPT'
#!/bin/sh
RUSTC_BOOTSTRAP=1 exec rustdoc -Z unstable-options --output-format json --document-private-items \
    --document-hidden-items --cap-lints allow "$@"
SCRIPT
chmod +x "$scratch/rustdoc"
describe() {
    # Cargo does not run rustdoc again while pages from an earlier run are there.
    cargo clean --quiet --doc
    RUSTDOC=$scratch/rustdoc cargo doc --quiet --no-deps "${features[@]}" --manifest-path "$2/Cargo.toml" \
        "${libraries[@]/#/--package=}"
    for library in "${libraries[@]}"; do
        mv "$CARGO_TARGET_DIR/doc/${library//-/_}.json" "$scratch/$library.$1.json"
    done
}
unpack release Cargo.lock cli constants eii-format eii-reimpl recover
describe released "$scratch/release"
describe today "$root"

# A minor release may add and deprecate, but not break. Left to itself, the checker would let 0.2 break 0.1.
for library in "${libraries[@]}"; do
    "$tools/bin/cargo-semver-checks" semver-checks --release-type minor \
        --baseline-rustdoc "$scratch/$library.released.json" --current-rustdoc "$scratch/$library.today.json"
done
echo "promises: passed"
