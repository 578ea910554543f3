/**
 * Read one issue of the project's tracker.
 * @readonly
 * @env TRACKER_URL
 * @secret TRACKER_TOKEN
 * @timeout 20
 */
export default async function getIssue({ number }: {
  /** The issue's number. @integer @minimum 1 */
  number: number;
}) {
  const response = await fetch(`${process.env.TRACKER_URL}/issues/${number}`, {
    headers: { authorization: `Bearer ${process.env.TRACKER_TOKEN}` },
  });
  if (!response.ok) throw new Error(`The tracker answered ${response.status}: ${await response.text()}`);
  const { title, state, body } = await response.json();
  return { title, state, body };
}
