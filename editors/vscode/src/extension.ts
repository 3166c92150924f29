// The entry point: finds every gamedata.toml, keeps a Project for each, and registers the commands.

import { existsSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { assignLanguage, keepJsonFeatures } from "./language";
import { Project } from "./project";
import { Workbooks } from "./workbook";

const SETTINGS_FILE = "gamedata.toml";
const OTHER_PEOPLES = "**/{.git,.venv,venv,node_modules,PackageCache}/**";

let projects: Project[] = [];
let restarts = Promise.resolve();
// VS Code tells us of an added folder before it withdraws its trust, so `isTrusted` speaks only for these.
let confirmedFolders = new Set<string>();

export function activate(context: vscode.ExtensionContext): void {
  const settingsFiles = vscode.workspace.createFileSystemWatcher(`**/${SETTINGS_FILE}`, false, true, false);
  const manual = vscode.Uri.joinPath(context.extensionUri, "readme.md");
  const workbooks = new Workbooks(context.workspaceState);
  const { registerCommand, executeCommand } = vscode.commands;
  context.subscriptions.push(
    ...keepJsonFeatures(),
    registerCommand("gamedata.showReport", showReport),
    registerCommand("gamedata.showDiff", showDiff),
    registerCommand("gamedata.exportWorkbook", () => chooseProject().then((one) => one && workbooks.export(one))),
    registerCommand("gamedata.importWorkbook", () => chooseProject().then((one) => one && workbooks.import(one))),
    registerCommand("gamedata.restart", restartInEveryFolder),
    registerCommand("gamedata.howToInstall", () => executeCommand("markdown.showPreview", manual)),
    settingsFiles,
    settingsFiles.onDidCreate(restart),
    settingsFiles.onDidDelete(restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restartInEveryFolder),
    vscode.workspace.onDidChangeWorkspaceFolders(restart),
    vscode.workspace.onDidChangeConfiguration((change) =>
      change.affectsConfiguration("gamedata.path") ? restart() : assignLanguages(),
    ),
    vscode.workspace.onDidOpenTextDocument(assignLanguages),
  );
  restartInEveryFolder();
}

export async function deactivate(): Promise<void> {
  await Promise.all(projects.splice(0).map((project) => project.stop()));
}

function restartInEveryFolder(): void {
  confirmedFolders = new Set(vscode.workspace.workspaceFolders?.map((folder) => folder.uri.toString()));
  restart();
}

/** One at a time, or two servers could be left running for one project. */
function restart(): void {
  restarts = restarts.then(startAfresh).catch(console.error);
}

async function startAfresh(): Promise<void> {
  void deactivate(); // a program that never answers must not hold up the one that replaces it
  const found = await findProjects();
  projects = [...found].map(([folder, workspace]) => {
    const label = found.size > 1 ? `gamedata (${path.basename(folder)})` : "gamedata";
    return new Project(folder, workspace, label, assignLanguages);
  });
  for (const project of projects) {
    void project.start(confirmedFolders);
  }
}

/** The folder of each gamedata.toml, with the workspace folder that it was found from. */
async function findProjects(): Promise<Map<string, vscode.WorkspaceFolder>> {
  const found = new Map<string, vscode.WorkspaceFolder>();
  for (const workspace of vscode.workspace.workspaceFolders ?? []) {
    const pattern = new vscode.RelativePattern(workspace, `**/${SETTINGS_FILE}`);
    const inside = (await vscode.workspace.findFiles(pattern, OTHER_PEOPLES)).map((file) => path.dirname(file.fsPath));
    const folders = inside.length ? inside.sort() : nearestAbove(workspace.uri.fsPath);
    for (const folder of folders) {
      found.set(folder, vscode.workspace.getWorkspaceFolder(vscode.Uri.file(folder)) ?? workspace);
    }
  }
  return found;
}

/** For someone who opens only the data folder. */
function nearestAbove(folder: string): string[] {
  if (existsSync(path.join(folder, SETTINGS_FILE))) {
    return [folder];
  }
  return path.dirname(folder) === folder ? [] : nearestAbove(path.dirname(folder));
}

function assignLanguages(): void {
  for (const document of vscode.workspace.textDocuments) {
    assignLanguage(document, projects.some((project) => project.checks(document.uri)));
  }
}

async function showReport(folder?: string): Promise<void> {
  const project = projects.find((project) => project.folder === folder) ?? (await chooseProject());
  await project?.showPage("report", "gamedata/report", {});
}

async function showDiff(): Promise<void> {
  const project = await chooseProject();
  const prompt = "Compare with which git revision? HEAD shows what you have not committed.";
  const base = project && (await vscode.window.showInputBox({ prompt, value: "HEAD" }))?.trim();
  if (base) {
    await project.showPage(`diff from ${base}`, "gamedata/diff", { base });
  }
}

async function chooseProject(): Promise<Project | undefined> {
  if (!projects.length) {
    throw new Error(`There is no ${SETTINGS_FILE} in the folders that are open.`);
  }
  const items = projects.map((project) => ({ label: project.label, description: project.folder, project }));
  return items.length === 1 ? projects[0] : (await vscode.window.showQuickPick(items))?.project;
}
