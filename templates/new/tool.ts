/**
 * Say here what the tool does and when to use it: the model reads this.
 * @example {"text": "hi"} => {"result": "hihi"}
 */
export default function ({ text, times = 2 }: {
  /** The text to repeat. */
  text: string;
  /**
   * How many times.
   * @integer
   * @minimum 0
   */
  times?: number;
}) {
  return { result: text.repeat(times) };
}
