import type { Config, Project } from '../tool/catalog.ts';
import { copiedFrom, dotenvFile, dotenvText, parseDotenv } from '../tool/dotenv.ts';
import { whileUnchanged } from '../tool/stamp.ts';
import type { Tool } from '../tool/tool.ts';

export type Variables = Record<string, string>;

/** What every tool gets. docs/calls.md lists the same. */
export const BASE = {
  'Search paths': 'PATH PATHEXT MANPATH LD_LIBRARY_PATH DYLD_LIBRARY_PATH PKG_CONFIG_PATH',
  Home: 'HOME USER LOGNAME SHELL XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_RUNTIME_DIR',
  Locale: 'LANG LANGUAGE LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_MONETARY LC_NUMERIC LC_TIME TZ',
  Temp: 'TMPDIR TEMP TMP',
  Proxies: 'HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY',
  Certificates:
    'SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE GIT_SSL_CAINFO',
  Toolchains:
    'NODE_PATH NVM_DIR VOLTA_HOME PNPM_HOME BUN_INSTALL DENO_DIR VIRTUAL_ENV CONDA_PREFIX PYTHONPATH PYTHONHOME PYENV_ROOT PYENV_VERSION UV_CACHE_DIR UV_PYTHON_INSTALL_DIR GEM_HOME GEM_PATH RBENV_ROOT PERL5LIB GOPATH GOROOT CARGO_HOME RUSTUP_HOME JAVA_HOME DOTNET_ROOT ANDROID_HOME ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR DEVELOPER_DIR SDKROOT',
  Windows:
    'SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC USERPROFILE USERNAME APPDATA LOCALAPPDATA PROGRAMFILES PROGRAMDATA',
};

/** The variables at one moment. */
export interface Environment {
  /** A variable's value, from the real environment first and the project's `.env` second. */
  get(name: string): string | undefined;
  of(tool: Tool, config: Config): Variables;
}

/**
 * Gemini CLI loads `.env` into its own environment once, and such a copy must not hide an edit.
 * `copies` names them; by default they are the variables that equal those of `.env` now.
 * A read for which no variable is `wanted` leaves that file alone.
 */
export function environmentReader(
  project: Project,
  copies?: string[],
): (wanted?: boolean) => Environment | Promise<Environment> {
  const real = { ...process.env } as Variables;
  const names = new Set(Object.values(BASE).join(' ').split(' '));
  // Upper case, since proxies are named in either case and Windows has `Path`.
  const passed = Object.entries(real).filter(([name]) => names.has(name.toUpperCase()));
  const base = { LANG: 'C.UTF-8', ...Object.fromEntries(passed) };
  const copied = copies ?? copiedFrom(dotenvText(project));
  const withoutFile = combine(real, base, [], {});
  const withFile = whileUnchanged(() => ({
    paths: [dotenvFile(project)],
    value: Promise.all([copied, parseDotenv(dotenvText(project))]).then((found) =>
      combine(real, base, ...found),
    ),
  }));
  return (wanted = true) => (wanted ? withFile() : withoutFile);
}

function combine(
  real: Variables,
  base: Variables,
  copies: string[],
  filed: Variables,
): Environment {
  const get = (name: string): string | undefined =>
    copies.includes(name) || isUnset(name, real[name]) ? filed[name] : real[name];
  return {
    get,
    of({ program, variables }, config) {
      if (program.kind === 'adopted') return real;
      const names = [...config.env, ...variables.map(({ name }) => name)];
      const given = names
        .map((name) => [name, get(name)])
        .filter(([, value]) => value !== undefined);
      return given.length === 0 ? base : { ...base, ...Object.fromEntries(given) };
    },
  };
}

/** An MCP host passes on a variable that it does not have as empty, or as the reference itself. */
function isUnset(name: string, value: string | undefined): boolean {
  return !value || value === `\${${name}}`;
}
