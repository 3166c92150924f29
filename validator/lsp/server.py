"""The language server: it follows the editor's files, publishes diagnostics and answers requests."""

import asyncio
import contextlib
import os
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from validator import __version__
from validator.editor.rename import Refusal
from validator.lsp.diagnostics import Diagnosis, diagnose, quick_fixes
from validator.lsp.features import Request
from validator.lsp.text_features import TranslationRequest
from validator.lsp.workspace import Places, Workspace
from validator.model.errors import ToolError
from validator.model.wording import printable
from validator.project import trust
from validator.project.session import Session
from validator.project.settings import SETTINGS_FILE, find_upwards
from validator.project.setup import Choices, Setup

T = TypeVar("T")
_YES, _NO = "Yes, trust it", "No"
_REQUEST_FAILED = -32803
_GATHER_SECONDS = 0.003  # edits that queued up behind a check arrive within this, and share the next one


class Server(LanguageServer):
    def __init__(self, choices: Choices) -> None:
        # Whole texts, because pygls splits lines at more characters than the protocol does.
        super().__init__("gamedata", __version__, types.TextDocumentSyncKind.Full)
        self.files = Workspace(Session(choices, self._may_run_python), "utf-16")
        self._answers: dict[str, bool | None] = {}  # for each contract that was asked about; none until it comes
        self.diagnosis = Diagnosis({})
        self._touched: set[str] = set()
        self._due: asyncio.TimerHandle | None = None

    def _may_run_python(self, setup: Setup) -> bool:
        if (folder := trust.folder_in_question(setup)) is None:
            return True
        answer = trust.answer_for(folder)
        if answer is None and folder not in self._answers:
            self._answers[folder] = None
            question = types.ShowMessageRequestParams(
                types.MessageType.Warning,
                printable(f"gamedata: {trust.question_about(folder)}"),
                [types.MessageActionItem(_YES), types.MessageActionItem(_NO)],
            )
            self.window_show_message_request(question, lambda chosen: self._answered(folder, chosen))
        return bool(self._answers.get(folder) if answer is None else answer)

    def _answered(self, folder: str, chosen: types.MessageActionItem | None) -> None:
        if chosen is not None:
            self._answers[folder] = chosen.title == _YES
            with contextlib.suppress(ToolError):  # then the answer holds until the editor closes
                trust.remember(folder, chosen.title == _YES)
            self.check_soon()

    @property
    def can_move_files(self) -> bool:
        abilities = self.client_capabilities.workspace
        edits = abilities.workspace_edit if abilities else None
        return bool(edits and types.ResourceOperationKind.Rename in (edits.resource_operations or ()))

    def edited(self, uri: str, text: str | None) -> None:
        self.files.update(uri, text)
        self._touched.add(uri)
        self.check_soon()

    def check_soon(self) -> None:
        if self._due:
            self._due.cancel()
        self._due = asyncio.get_running_loop().call_later(_GATHER_SECONDS, self.check_if_due)

    def check_if_due(self) -> None:
        if not self._due:
            return
        self._due.cancel()
        self._due, before = None, self.diagnosis
        self.diagnosis = after = diagnose(self.files)
        if (failure := after.failure) and failure != before.failure:
            self.window_show_message(
                types.ShowMessageParams(types.MessageType.Error, printable(f"gamedata: {failure}"))
            )
        # The edited file goes last, so that when its diagnostics arrive, all have.
        for uri in (*sorted((before.by_uri.keys() | after.by_uri.keys()) - self._touched), *self._touched):
            old, new = ([shown.diagnostic for shown in found.by_uri.get(uri, ())] for found in (before, after))
            if old != new or uri in self._touched:
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, new))
        self._touched = set()
        self.files.session.tidy()

    def answer(self, params: Any, feature: Callable[[Request | TranslationRequest], T]) -> T | None:
        try:
            found = self.files.context(params.text_document.uri, params.position)
            translation = (
                None if found else TranslationRequest.at(self.files, params.text_document.uri, params.position)
            )
            request = Request(self.files, *found) if found else translation
            return feature(request) if request else None
        except Refusal as refusal:
            raise JsonRpcException(printable(str(refusal)), _REQUEST_FAILED) from None
        except (ToolError, UnicodeError):  # the diagnostics say what is wrong
            return None


def serve(choices: Choices) -> None:
    server = Server(choices)
    _follow_the_editor(server)
    _answer_requests(server)
    protocol = open(os.dup(1), "wb")  # noqa: SIM115  from here on, nothing that a rule prints can reach it
    os.dup2(2, 1)
    server.start_io(sys.stdin.buffer, protocol)


def _follow_the_editor(server: Server) -> None:
    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        workspace = server.workspace
        roots = [workspace.root_path, *(to_fs_path(folder.uri) for folder in workspace.folders.values())]
        server.files.session.start = next((root for root in roots if root and find_upwards(root, SETTINGS_FILE)), ".")
        encoding = workspace.position_encoding or "utf-16"
        server.files.encoding = getattr(encoding, "value", encoding)
        abilities = server.client_capabilities.workspace
        if abilities and abilities.did_change_watched_files and abilities.did_change_watched_files.dynamic_registration:
            watchers = types.DidChangeWatchedFilesRegistrationOptions(
                [types.FileSystemWatcher("**/*.{json,jsonc,toml,py,csv,properties,lang,asset}")]
            )
            registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, watchers)
            server.client_register_capability(types.RegistrationParams([registration]))
        server.check_soon()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        server.edited(params.text_document.uri, params.text_document.text)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        server.edited(params.text_document.uri, params.content_changes[-1].text)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        server.edited(params.text_document.uri, None)

    for notice in (types.TEXT_DOCUMENT_DID_SAVE, types.WORKSPACE_DID_CHANGE_WATCHED_FILES):

        @server.feature(notice)
        def changed_on_disk(_: object) -> None:
            server.check_soon()


def _answer_requests(server: Server) -> None:
    def on(method: str, feature: Callable[[Request | TranslationRequest, Any], object], options: object = None) -> None:
        @server.feature(method, options)
        def handler(params: Any) -> object:
            return server.answer(params, lambda request: feature(request, params))

    on(types.TEXT_DOCUMENT_COMPLETION, lambda request, _: request.complete(), types.CompletionOptions(['"', ":"]))
    on(types.TEXT_DOCUMENT_HOVER, lambda request, _: request.hover())
    on(types.TEXT_DOCUMENT_DEFINITION, lambda request, _: request.definition())
    on(types.TEXT_DOCUMENT_REFERENCES, lambda request, params: request.references(params.context.include_declaration))
    on(types.TEXT_DOCUMENT_PREPARE_RENAME, lambda request, _: request.renamable())
    on(types.TEXT_DOCUMENT_RENAME, lambda request, params: request.rename(params.new_name, server.can_move_files))

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    def actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        server.check_if_due()
        shown = server.diagnosis.by_uri.get(params.text_document.uri, [])
        return list(quick_fixes(shown, params.range, Places(server.files)))
