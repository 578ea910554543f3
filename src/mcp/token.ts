export const TOKEN_VARIABLE = 'DOGU_TOKEN';

/** A shorter one could be guessed. */
export const TOKEN_LENGTH = 16;

/**
 * Takes the HTTP token out of the environment, copies under other names included. It must run
 * before any caller is made, since adopted tools inherit every variable.
 */
export function takeToken(): string | undefined {
  const token = process.env[TOKEN_VARIABLE]?.trim();
  delete process.env[TOKEN_VARIABLE];
  if (token === undefined || token.length < TOKEN_LENGTH) return token;
  for (const [name, value] of Object.entries(process.env)) {
    if (value?.includes(token)) delete process.env[name];
  }
  return token;
}
