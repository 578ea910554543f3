import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { sidecarOf } from '../../declare/sidecar.ts';
import type { Project } from '../../tool/catalog.ts';
import { UserError } from '../../tool/problem.ts';
import { statIfAny } from '../../tool/stamp.ts';
import type { Python, Tool } from '../../tool/tool.ts';
import { BUILT, type PackedTool, SOURCE } from '../manifest.ts';
import { beside, type Cargo, createCargo } from './cargo.ts';
import { commandFiles } from './command.ts';
import { follower } from './follow.ts';
import { gatherJavaScript, isBuilt } from './javascript.ts';

/** Collects all that these tools need in order to run in another project. */
export async function gather(
  tools: Tool[],
  project: Project,
): Promise<{ cargo: Cargo; packed: PackedTool[] }> {
  const cargo = createCargo(project);
  const follow = follower(cargo);
  const modules = await gatherJavaScript(tools.filter(isBuilt), cargo);
  // All of them first, so that none is mistaken for a script that another one starts.
  for (const module of modules) cargo.take(module);
  for (const module of modules) follow(module, { entry: module, bundled: true });

  function pack(tool: Tool): PackedTool {
    const { personal, program, ...declared } = tool;
    const file = isBuilt(tool) ? realpathSync.native(tool.file) : tool.file;
    const entry = { file, place: cargo.placeOf(file) };
    const packed: PackedTool = { ...declared, program, file: entry.place };
    for (const name of tool.requires) cargo.needs.programs.add(name);
    if (statIfAny(sidecarOf(file))?.isFile()) cargo.take(beside(entry, sidecarOf(file)));

    if (isBuilt(tool)) {
      packed.module = `${BUILT}/${tool.name}.mjs`;
      if (program.kind === 'script') packed.program = { kind: 'node-script' };
    } else if ('python' in program) {
      cargo.needs.programs.add(pythonProgram(program.python));
      const selfInstalling = program.python.from === 'uv';
      follow(entry, { entry, root: personal ? undefined : project.root, selfInstalling });
      if (!personal) packed.importRoot = SOURCE;
    } else if (program.kind === 'script') {
      const [interpreter] = program.interpreter;
      const compiled = `a system that can run the compiled ${basename(file)}`;
      cargo.needs.programs.add(interpreter ? basename(interpreter) : compiled);
      follow(entry);
    } else if (program.kind === 'command') {
      cargo.take(entry);
      for (const [word, named] of commandFiles(program.template, cargo)) {
        const place = cargo.placeOf(named);
        follow({ file: named, place });
        packed.words = { ...packed.words, [word]: place };
      }
    } else {
      throw new UserError(
        `${tool.name} comes from a hand-written discovery command, whose files dogu cannot tell. Move it to .dogu/tools to pack it.`,
      );
    }
    return packed;
  }
  return { cargo, packed: tools.map(pack) };
}

function pythonProgram(python: Python): string {
  if (python.from === 'shebang') return python.interpreter[0] ?? 'python3';
  return python.from === 'uv' ? 'uv' : 'python3';
}
