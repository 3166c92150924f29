// Gives the data files a language of their own, so that VS Code's JSON check does not repeat our findings.
// That check can otherwise be turned off only for every file at once.

import * as vscode from "vscode";
import { getLanguageService, TextDocument } from "vscode-json-languageservice";
import { createConverter } from "vscode-languageclient/lib/common/protocolConverter";

export const LANGUAGE = "gamedata";
const MOST_SYMBOLS = 5000; // as in VS Code's own outline of JSON
const formerLanguages = new Map<string, string>();

/** A file that no running server checks goes back to VS Code's own check. */
export function assignLanguage(document: vscode.TextDocument, isChecked: boolean): void {
  const key = document.uri.toString();
  const isWanted = isChecked && vscode.workspace.getConfiguration("gamedata", document).get("replaceJsonCheck");
  if (isWanted && document.languageId !== LANGUAGE) {
    formerLanguages.set(key, document.languageId);
    void vscode.languages.setTextDocumentLanguage(document, LANGUAGE);
  } else if (!isWanted && document.languageId === LANGUAGE) {
    void vscode.languages.setTextDocumentLanguage(document, formerLanguages.get(key) ?? "json");
  }
}

/** Format Document and the outline belong to the JSON language, so we supply them from the library behind it. */
export function keepJsonFeatures(): vscode.Disposable[] {
  const service = getLanguageService({});
  const convert = createConverter(undefined, false, false);
  const asJson = (document: vscode.TextDocument) => TextDocument.create("", "jsonc", 0, document.getText());
  return [
    vscode.languages.registerDocumentRangeFormattingEditProvider(LANGUAGE, {
      provideDocumentRangeFormattingEdits(document, range, { tabSize, insertSpaces }) {
        const keepLines = vscode.workspace.getConfiguration("json").get<boolean>("format.keepLines");
        const insertFinalNewline = document.getText().endsWith("\n");
        const options = { tabSize, insertSpaces, keepLines, insertFinalNewline };
        return convert.asTextEdits(service.format(asJson(document), range, options));
      },
    }),
    vscode.languages.registerDocumentSymbolProvider(LANGUAGE, {
      provideDocumentSymbols(document) {
        const text = asJson(document);
        const symbols = service.findDocumentSymbols2(text, service.parseJSONDocument(text), { resultLimit: MOST_SYMBOLS });
        return convert.asDocumentSymbols(symbols);
      },
    }),
  ];
}
