import { join } from 'node:path';
import { openCatalog } from '../../catalog/open.ts';
import { count, wrap } from '../../cli/layout.ts';
import { cyan, mark, print } from '../../cli/style.ts';
import { writePack } from '../folder.ts';
import { packLines, pathWord } from '../report.ts';
import { EXTENSIONS, packFolder } from '../target.ts';
import { planExtension } from './plan.ts';

export async function extensionCommand(
  name: string,
  { out, force }: { out?: string; force?: boolean },
): Promise<void> {
  const catalog = openCatalog({ inherit: false });
  const { project } = catalog;
  const folder = packFolder(name, out ?? join(project.root, EXTENSIONS), project);
  const plan = await planExtension(name, folder, catalog);
  const held = `${count(plan.tools.length, 'tool')} and ${count(plan.skills.length, 'skill')}`;
  print(...packLines(plan, writePack(plan, force).length > 0, held));
  if (plan.absent.length > 0) {
    print(
      `${mark.note} Left out, as adopted tools, or on demand and in no skill:`,
      ...wrap(plan.absent.join(', '), '  '),
    );
  }
  print('', `Next: ${cyan(`gemini extensions link ${pathWord(folder)}`)}`);
}
