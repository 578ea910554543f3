/**
 * Say here what the tool does and when to use it: the model reads this.
 * @param {object} args
 * @param {string} args.text  The text to repeat.
 * @param {number} [args.times]  How many times.
 * @example {"text": "hi"} => {"result": "hihi"}
 */
export default function ({ text, times = 2 }) {
  return { result: text.repeat(times) };
}
