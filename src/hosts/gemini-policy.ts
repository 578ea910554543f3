import { join } from 'node:path';
import { namesIn, type Rules } from './rules.ts';
import { openSettings } from './settings/settings.ts';

export const POLICY = '.gemini/policies/dogu.toml';
export const DISCOVERED = 'discovered_tool_';

/** Once `policyPaths` names anything, the host reads this folder only if it is named too. */
const USER_POLICIES = '~/.gemini/policies';

/**
 * A policy file that the project's settings name. The host's other ways approve too much: the
 * user's policies hold in every project, and `tools.allowed` replaces the user's own list, outranks
 * their rules and holds in plan mode.
 */
export const geminiRules: Rules = {
  read(draft, root, settings) {
    if (!settings.list('policyPaths').includes(POLICY)) return [];
    const policy = openSettings(draft, join(root, POLICY), 'toml');
    return namesIn(policy.list('rule', 0, 'toolName'), DISCOVERED);
  },

  write(draft, root, settings, names) {
    const paths = settings.list('policyPaths');
    if (names.length > 0) {
      draft.set(join(root, POLICY), { text: policyText(names) });
      settings.add(['policyPaths'], paths.length === 0 ? [USER_POLICIES, POLICY] : [POLICY]);
    } else if (paths.includes(POLICY)) {
      draft.set(join(root, POLICY), { text: undefined });
      settings.drop(['policyPaths'], paths.length === 2 ? [USER_POLICIES, POLICY] : [POLICY]);
    }
  },
};

/** One rule for each route, so that the approval outlasts a switch between them. */
function policyText(names: string[]): string {
  const rule = (prefix: string): string[] => [
    'toolName = [',
    ...names.toSorted().map((name) => `  "${prefix}${name}",`),
    ']',
    'decision = "allow"',
    'priority = 0',
    'modes = ["default", "autoEdit"]',
  ];
  return [
    '# `dogu allow` rewrites this file. Any rule of your own outranks these.',
    '[[rule]]',
    ...rule(DISCOVERED),
    '',
    '[[rule]]',
    'mcpName = "dogu"',
    ...rule(''),
    '',
  ].join('\n');
}
