#!/bin/sh
# Runs the examples, which stand in the current folder, against one another.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

./buffers
./stream_write >"$work/steps.lcz"
./stream_read <"$work/steps.lcz" | grep '^4000000 bytes'
./filter -d <"$work/steps.lcz" >"$work/steps"
./filter <"$work/steps" >"$work/again.lcz"

./seek_read "$work/again.lcz" 123457 3000000 >"$work/range"
tail -c +123458 "$work/steps" | head -c 3000000 | cmp - "$work/range"
test "$(./seek_read "$work/again.lcz" 3999990 100 | wc -c)" -eq 10
./seek_read "$work/steps" 0 1 2>&1 | grep 'not in lcz format'
