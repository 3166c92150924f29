// Export Workbook and Import Workbook. They run `gamedata sheet`, which decides what may be written, and never force it.

import * as path from "node:path";
import * as vscode from "vscode";
import { plain } from "./plain";
import { Outcome, Project } from "./project";

const FILTERS = { Workbook: ["xlsx"] };
// A refusal that a person can settle names the options that do so. Each becomes a button.
const CHOICES = [
  { title: "The workbook wins", option: ["--prefer", "workbook"] },
  { title: "The data wins", option: ["--prefer", "data"] },
  { title: "The columns still mean the same", option: ["--changed-contract"] },
];

export class Workbooks {
  /** The memory holds each project's last workbook. */
  constructor(private readonly memory: vscode.Memento) {}

  async export(project: Project): Promise<void> {
    await project.requireTrust();
    const options = { title: "Export a workbook", filters: FILTERS, defaultUri: this.lastWorkbook(project) };
    const file = await this.remember(project, await vscode.window.showSaveDialog(options));
    const outcome = file && (await run(project, "Exporting…", ["export", file]));
    if (!outcome) {
      return;
    }
    if (outcome.hasSucceeded) {
      const next = "Change it and save it, and then run gamedata: Import Workbook.";
      void vscode.window.showInformationMessage(plain(`Wrote ${path.basename(file)}. ${next} ${split(outcome).details}`));
    } else {
      void vscode.window.showErrorMessage(plain(outcome.text));
    }
  }

  async import(project: Project): Promise<void> {
    await project.requireTrust();
    const title = "Import a workbook, as it was last saved";
    const chosen = await vscode.window.showOpenDialog({ title, filters: FILTERS, defaultUri: this.lastWorkbook(project) });
    const file = await this.remember(project, chosen?.[0]);
    if (file) {
      await importWith(project, ["import", file]);
    }
  }

  private lastWorkbook(project: Project): vscode.Uri {
    return vscode.Uri.file(this.memory.get(project.folder, path.join(project.folder, "gamedata.xlsx")));
  }

  private async remember(project: Project, workbook: vscode.Uri | undefined): Promise<string | undefined> {
    if (!workbook) {
      return undefined;
    }
    if (workbook.scheme !== "file") {
      throw new Error("The workbook must be on the same computer as the data.");
    }
    await this.memory.update(project.folder, workbook.fsPath);
    return workbook.fsPath;
  }
}

/** `previous` is what the person was shown when they made the choice. */
async function importWith(project: Project, args: string[], choice: string[] = [], previous = ""): Promise<void> {
  let outcome = await run(project, "Importing…", args);
  // A pop-up may wait for hours, and its choice holds only if the conflicts are still the same.
  if (outcome && !outcome.hasSucceeded && outcome.text === previous) {
    args = [...args, ...choice];
    outcome = await run(project, "Importing…", args);
  }
  if (!outcome) {
    return;
  }
  const { details, conclusion } = split(outcome);
  project.showHtml("import", "import", page(conclusion, details));
  const offered = CHOICES.filter(({ option }) => conclusion.includes(option.join(" ")));
  if (!outcome.hasSucceeded && offered.length) {
    const question = "Nothing was imported. Read why on the page, and choose how to go on.";
    const chosen = await vscode.window.showWarningMessage(question, ...offered);
    if (chosen) {
      await importWith(project, args, chosen.option, outcome.text);
    }
  }
}

/** Gives nothing if the person would rather not save. */
async function run(project: Project, title: string, args: string[]): Promise<Outcome | undefined> {
  if (!(await saveFirst())) {
    return undefined;
  }
  const progress = { location: vscode.ProgressLocation.Notification, title };
  return vscode.window.withProgress(progress, () => project.run(["sheet", ...args]));
}

/** The command ends with the verdict, or with why it changed nothing. */
function split({ text }: Outcome): { details: string; conclusion: string } {
  const lines = text.trimEnd().split("\n");
  return { details: lines.slice(0, -1).join("\n"), conclusion: lines[lines.length - 1] };
}

function page(heading: string, text: string): string {
  const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<!DOCTYPE html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<h2>${escaped(heading)}</h2>
<pre style="white-space: pre-wrap; font-family: var(--vscode-editor-font-family)">${escaped(text)}</pre>`;
}

/** The command reads and writes the disk. Any file may matter: the data, the contract, or code that uses an id. */
async function saveFirst(): Promise<boolean> {
  const unsaved = vscode.workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && uri.scheme === "file");
  if (!unsaved.length) {
    return true;
  }
  const detail = plain(unsaved.map(({ uri }) => vscode.workspace.asRelativePath(uri)).join("\n"));
  if (!(await vscode.window.showWarningMessage("These files must be saved first.", { modal: true, detail }, "Save"))) {
    return false;
  }
  await Promise.all(unsaved.map((document) => document.save()));
  return unsaved.every((document) => !document.isDirty); // VS Code says why, if one could not be saved
}
