#!/bin/sh
# Say here what the tool does and when to use it: the model reads this.
# @param {string} text  The text to repeat.
# @param {integer} [times=2]  How many times.
# @example {"text": "hi"} => {"output": "hihi"}
set -eu

left=$ARG_TIMES
while [ "$left" -gt 0 ]; do
  printf '%s' "$ARG_TEXT"
  left=$((left - 1))
done
