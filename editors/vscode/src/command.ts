// Finds the `gamedata` program. The answer is an absolute path, so the current directory never supplies it.

import { accessSync, constants, statSync } from "node:fs";
import * as path from "node:path";

const ENVIRONMENTS = [".venv", "venv"];

export interface Search {
  project: string; // the folder of gamedata.toml
  workspace: string; // the folder that is open, and so the only one that the user has trusted
  setting: string;
  searchPath: string;
  isWindows: boolean;
}

export function findCommand(search: Search): string | undefined {
  return candidates(search).find(isProgram);
}

/** In the order of preference. */
export function candidates({ project, workspace, setting, searchPath, isWindows }: Search): string[] {
  const paths = isWindows ? path.win32 : path.posix;
  const program = (name: string) => (isWindows && !/\.exe$/i.test(name) ? `${name}.exe` : name);
  const onThePath = (name: string) =>
    searchPath
      .split(paths.delimiter)
      .map((folder) => (isWindows ? folder.replaceAll('"', "") : folder))
      .filter((folder) => paths.isAbsolute(folder)) // an empty or relative entry means the current directory
      .map((folder) => paths.join(folder, program(name)));

  if (setting) {
    return paths.basename(setting) === setting ? onThePath(setting) : [paths.resolve(workspace, program(setting))];
  }
  const way = paths.relative(workspace, project).split(paths.sep).filter(Boolean);
  const steps = way[0] === ".." ? [] : way;
  const homes = [workspace, ...steps.map((_, depth) => paths.join(workspace, ...steps.slice(0, depth + 1)))].reverse();
  const inEnvironments = homes.flatMap((home) =>
    ENVIRONMENTS.map((name) => paths.join(home, name, isWindows ? "Scripts" : "bin", program("gamedata"))),
  );
  return [...inEnvironments, ...onThePath("gamedata")];
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
