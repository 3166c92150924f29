// One gamedata.toml: its language server, its place in the status bar, its pages and its commands.

import { execFile } from "node:child_process";
import * as vscode from "vscode";
import { ErrorCodes, LanguageClient, ResponseError, State } from "vscode-languageclient/node";
import { findCommand } from "./command";
import { LANGUAGE } from "./language";
import { plain } from "./plain";

interface Verdict {
  status: "passed" | "failed" | "not-checked";
  text: string;
  details: string[];
}

export interface Outcome {
  hasSucceeded: boolean;
  text: string;
}

const IS_WINDOWS = process.platform === "win32";
// Without this variable, Windows would look for the program's `git` in the project's folder first.
const ENVIRONMENT = { ...process.env, NoDefaultCurrentDirectoryInExePath: "1" };
const LOOKS = {
  passed: { icon: "pass", background: undefined },
  failed: { icon: "error", background: new vscode.ThemeColor("statusBarItem.errorBackground") },
  "not-checked": { icon: "warning", background: new vscode.ThemeColor("statusBarItem.warningBackground") },
};
const DOCUMENTS = [
  ...["json", "jsonc", LANGUAGE].map((language) => ({ scheme: "file", language })),
  { scheme: "file", pattern: "**/*.{json,jsonc,json5,csv,properties,lang,po,asset}" }, // the last five hold translations
];

/** The server reads the game's code from the disk, so its edits would land in the wrong places of unsaved text. */
function unlessCodeIsUnsaved(edit: vscode.WorkspaceEdit | null | undefined): vscode.WorkspaceEdit | null | undefined {
  const edited = new Set(edit?.entries().map(([uri]) => identity(uri)));
  for (const document of vscode.workspace.textDocuments) {
    if (document.isDirty && edited.has(identity(document.uri)) && !vscode.languages.match(DOCUMENTS, document)) {
      throw new Error(plain(`Save ${vscode.workspace.asRelativePath(document.uri)} first: it uses this id.`));
    }
  }
  return edit;
}

export class Project {
  private command = "";
  private client?: LanguageClient;
  private starting?: Promise<void>;
  private isStopped = false;
  private files = new Set<string>();
  private readonly status: vscode.StatusBarItem;
  private readonly openReport: vscode.Command;
  private readonly pages = new Map<string, vscode.WebviewPanel>();

  constructor(
    readonly folder: string,
    private readonly workspace: vscode.WorkspaceFolder,
    readonly label: string,
    private readonly onFilesChanged: () => void,
  ) {
    this.status = vscode.window.createStatusBarItem(folder, vscode.StatusBarAlignment.Left);
    this.status.name = label;
    // Made once: VS Code forgets a command that is replaced, even as it is being clicked.
    this.openReport = { title: "Show the report", command: "gamedata.showReport", arguments: [folder] };
  }

  checks(file: vscode.Uri): boolean {
    return file.scheme === "file" && this.files.has(identity(file));
  }

  async start(confirmedFolders: Set<string>): Promise<void> {
    if (!vscode.workspace.isTrusted) {
      return this.showObstacle("Not checked until you trust this folder.", "workbench.trust.manage");
    }
    if (!confirmedFolders.has(this.workspace.uri.toString())) {
      return this.showObstacle("Click to check the folder that you added.", "gamedata.restart");
    }
    const command = findCommand({
      project: this.folder,
      workspace: this.workspace.uri.fsPath,
      setting: vscode.workspace.getConfiguration("gamedata", this.workspace).get("path", ""),
      searchPath: process.env.PATH ?? "",
      isWindows: IS_WINDOWS,
    });
    if (!command) {
      this.showObstacle("The command was not found.", "gamedata.howToInstall");
      return offerToInstall();
    }
    this.command = command;
    const client = (this.client = new LanguageClient(
      "gamedata",
      this.label,
      { command, args: ["lsp"], options: { cwd: this.folder, env: ENVIRONMENT } },
      {
        documentSelector: DOCUMENTS,
        workspaceFolder: { ...this.workspace, uri: vscode.Uri.file(this.folder) },
        middleware: {
          provideRenameEdits: async (document, position, newName, token, next) =>
            unlessCodeIsUnsaved(await next(document, position, newName, token)),
        },
      },
    ));
    client.onNotification("gamedata/verdict", (verdict: Verdict) => this.showVerdict(verdict));
    client.onNotification("gamedata/files", ({ uris }: { uris: string[] }) => this.setFiles(uris));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) {
        this.setFiles([]);
        this.showObstacle("The server stopped. Click to restart it.", "gamedata.restart");
      }
    });
    this.showObstacle("Checking…", "gamedata.restart");
    this.starting = client.start().catch(console.error); // the client tells the user why
    await this.starting;
    try {
      this.showVerdict(await client.sendRequest<Verdict>("gamedata/verdict", {}));
    } catch (error) {
      if (error instanceof ResponseError && error.code === ErrorCodes.MethodNotFound) {
        this.showObstacle("The command is older than this extension.", "gamedata.howToInstall");
      }
    }
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    this.status.dispose();
    this.setFiles([]);
    await this.starting; // a client that is still starting refuses to stop, and would go on showing findings
    await this.client?.dispose().catch(console.error);
  }

  /** The page escapes what comes from the data, and its own policy lets only its one script run. */
  async showPage(title: string, method: string, params: object): Promise<void> {
    const { html } = await this.runningClient().sendRequest<{ html: string }>(method, params);
    this.showHtml(method, title, html);
  }

  /** In place of the last page of that kind. */
  showHtml(kind: string, title: string, html: string): void {
    this.pages.get(kind)?.dispose();
    const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [] };
    const page = vscode.window.createWebviewPanel("gamedata", `${this.label}: ${title}`, vscode.ViewColumn.Active, options);
    page.webview.html = html;
    this.pages.set(kind, page);
  }

  /** With no terminal to ask in, the program would run Python that nobody has said yes to. So the server decides. */
  async requireTrust(): Promise<void> {
    const { isTrusted } = await this.runningClient().sendRequest<{ isTrusted: boolean }>("gamedata/trust", {});
    if (!isTrusted) {
      const remedy = "gamedata: Restart asks again. If you have said no, only `gamedata trust` changes that.";
      throw new Error(`This needs the contract's Python rules, which you have not trusted. ${remedy}`);
    }
  }

  /** Runs the server's program, in the server's folder, with no shell. */
  async run(args: string[]): Promise<Outcome> {
    await this.requireTrust();
    const options = { cwd: this.folder, env: ENVIRONMENT, maxBuffer: Infinity, windowsHide: true };
    return new Promise((resolve) => {
      const child = execFile(this.command, args, options, (error, stdout, stderr) =>
        resolve({ hasSucceeded: !error, text: stdout + stderr || (error?.message ?? "") }),
      );
      child.stdin?.end();
    });
  }

  private runningClient(): LanguageClient {
    if (!this.client?.isRunning()) {
      throw new Error("gamedata is not running; the status bar says why.");
    }
    return this.client;
  }

  private setFiles(uris: string[]): void {
    this.files = new Set(uris.map((uri) => identity(vscode.Uri.parse(uri))));
    this.onFilesChanged();
  }

  private showObstacle(text: string, command: string): void {
    this.show({ status: "not-checked", text, details: [] }, command);
  }

  private showVerdict(verdict: Verdict): void {
    this.show(verdict, this.openReport);
  }

  private show({ status, text, details }: Verdict, command: string | vscode.Command): void {
    if (this.isStopped) {
      return;
    }
    this.status.text = `$(${LOOKS[status].icon}) ${this.label.replaceAll("$(", "\\$(")}: ${text}`;
    this.status.backgroundColor = LOOKS[status].background;
    this.status.tooltip = [text, ...details].join("\n"); // a plain string, which is not read as Markdown
    this.status.command = command;
    this.status.show();
  }
}

/** The server may spell a path in other letter case than the editor, where the file system ignores it. */
function identity(file: vscode.Uri): string {
  return process.platform === "linux" ? file.fsPath : file.fsPath.toLowerCase();
}

async function offerToInstall(): Promise<void> {
  const problem = "The gamedata command was not found, so your data is not being checked.";
  const actions = { "How to install": "gamedata.howToInstall", "Try again": "gamedata.restart" };
  const chosen = await vscode.window.showWarningMessage(problem, "How to install", "Try again");
  if (chosen) {
    await vscode.commands.executeCommand(actions[chosen]);
  }
}
