const MARK = `bigint${Math.random().toString(36).slice(2)}:`;
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, 'g');

/** Like `JSON.stringify`, but a Map or a Set keeps its contents, and a bigint its digits. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value, (_, inner: unknown) => {
    if (typeof inner === 'bigint') return MARK + inner;
    if (inner instanceof Map) return Object.fromEntries(inner);
    if (inner instanceof Set) return [...inner];
    if (inner instanceof Error) return String(inner);
    return inner;
  }) as string | undefined;
  if (json === undefined)
    throw new Error(`The tool returned a ${typeof value}, which JSON cannot carry.`);
  return json.includes(MARK) ? json.replace(MARKED, '$1') : json;
}
