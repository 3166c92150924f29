"""The language server: it follows the editor's files, publishes diagnostics and answers requests."""

import asyncio
import contextlib
import os
import sys
import threading
from collections.abc import Callable, Generator, Iterator
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import to_fs_path

from validator import __version__, api
from validator.engine.model.errors import Refusal, ToolError, describe_failure
from validator.engine.model.wording import printable
from validator.features.ci.diff.versions import base_version
from validator.lsp.diagnostics import Diagnosis, diagnose, quick_fixes
from validator.lsp.features import Request, request_at
from validator.lsp.workspace import Places, Workspace, uris_of
from validator.project import trust
from validator.project.session import Session
from validator.project.setup import SETTINGS_FILE, Choices, Setup, find_upwards
from validator.report.diff import html as diff_page
from validator.report.html import report as report_page

T = TypeVar("T")
_YES, _NO = "Yes, trust it", "No"
_REQUEST_FAILED = -32803
# Our additions to the protocol, which docs/tools/editing.md describes.
_VERDICT, _FILES, _REPORT, _DIFF = "gamedata/verdict", "gamedata/files", "gamedata/report", "gamedata/diff"
_TRUST = "gamedata/trust"
_GATHER_SECONDS = 0.003  # edits that queued up behind a check arrive within this, and share the next one


class _OneProjectProtocol(LanguageServerProtocol):
    """pygls tells every editor that it serves several folders. We check one project, so each needs its own server."""

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, types.InitializeResult]:
        result: types.InitializeResult = yield from super().lsp_initialize(params)
        result.capabilities.workspace = types.WorkspaceOptions(types.WorkspaceFoldersServerCapabilities(False))
        return result


class Server(LanguageServer):
    def __init__(self, choices: Choices) -> None:
        # Whole texts, because pygls splits lines at more characters than the protocol does.
        super().__init__("gamedata", __version__, types.TextDocumentSyncKind.Full, protocol_cls=_OneProjectProtocol)
        self.files = Workspace(Session(choices, self.may_run_python), "utf-16")
        self._answers: dict[str, bool | None] = {}  # for each contract that was asked about; none until it comes
        self.diagnosis = Diagnosis(by_uri={})
        self.is_shut_down = False
        self.exit_code = 1  # the protocol asks for 0 only after `shutdown` and then `exit`
        self._touched: set[str] = set()
        self._due: asyncio.TimerHandle | None = None

    def may_run_python(self, setup: Setup) -> bool:
        if (folder := trust.folder_in_question(setup)) is None:
            return True
        answer = trust.answer_for(folder)
        if answer is None and folder not in self._answers:
            self._answers[folder] = None
            question = types.ShowMessageRequestParams(
                types.MessageType.Warning,
                _plain(f"gamedata: {trust.question_about(folder)}"),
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

    def watch_the_disk(self) -> None:
        """By ourselves, since an editor watches only its own workspace, and some watch nothing."""
        loop = asyncio.get_running_loop()

        def watch() -> None:
            try:
                for _ in self.files.inputs.changes():
                    loop.call_soon_threadsafe(self.check_soon)
            except OSError as error:
                problem = f"changes on disk are now noticed only when you type or save: {describe_failure(error)}"
                loop.call_soon_threadsafe(self.warn, problem)

        threading.Thread(target=watch, daemon=True).start()

    def warn(self, message: str) -> None:
        self._tell(types.MessageType.Warning, message)

    def _tell(self, kind: types.MessageType, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(kind, _plain(f"gamedata: {message}")))

    def check_soon(self) -> None:
        if self._due:
            self._due.cancel()
        self._due = asyncio.get_running_loop().call_later(_GATHER_SECONDS, self.check_if_due)

    def check_if_due(self) -> None:
        if not self._due or self.is_shut_down:
            return
        self._due.cancel()
        self._due, before = None, self.diagnosis
        self.diagnosis = after = diagnose(self.files, before)
        if after.failure and after.failure != before.failure:
            self._tell(types.MessageType.Error, after.failure)
        if after.json_files != before.json_files:
            self.protocol.notify(_FILES, {"uris": sorted(uris_of(after.json_files))})
        if after.verdict != before.verdict:
            self.protocol.notify(_VERDICT, after.verdict)
        self._publish(before, after)
        self.files.session.tidy()

    def _publish(self, before: Diagnosis, after: Diagnosis) -> None:
        touched, self._touched = self._touched, set()
        changed = {uri for uri in before.by_uri.keys() | after.by_uri.keys() if before.of(uri) != after.of(uri)}
        # A client may take two spellings of a URI for one file, so clearing one must be followed by the one in use.
        in_use = {uri: self.files.spelling_in_use(uri) for uri in changed | touched}
        disused = {uri for uri, spelling in in_use.items() if spelling != uri and uri not in after.by_uri}
        last = (touched - disused) | {in_use[uri] for uri in disused}
        # The edited file goes last, so that when its diagnostics arrive, all have.
        for uri in (*sorted(disused), *sorted(changed - disused - last), *sorted(last)):
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, after.of(uri)))

    def answer(self, params: Any, feature: Callable[[Request], T]) -> T | None:
        try:
            request = request_at(self.files, params.text_document.uri, params.position)
            return feature(request) if request else None
        except Refusal as refusal:
            raise JsonRpcException(_plain(str(refusal)), _REQUEST_FAILED) from None
        except (ToolError, UnicodeError):  # the diagnostics say what is wrong
            return None


def _plain(message: str) -> str:
    """VS Code turns `[words](target)` in a pop-up into a link, and a link there can run a command."""
    return printable(message).replace("](", "] (")


@contextlib.contextmanager
def _failing_plainly() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise JsonRpcException(_plain(describe_failure(error)), _REQUEST_FAILED) from None


def serve(choices: Choices) -> int:
    """Returns the exit code."""
    server = Server(choices)
    _follow_the_editor(server)
    _answer_requests(server)
    _answer_our_own_requests(server)
    protocol = open(os.dup(1), "wb")  # noqa: SIM115  from here on, nothing that a rule prints can reach it
    os.dup2(2, 1)
    server.start_io(sys.stdin.buffer, protocol)
    return server.exit_code


def _follow_the_editor(server: Server) -> None:
    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        workspace = server.workspace
        roots = [workspace.root_path, *(to_fs_path(folder.uri) for folder in workspace.folders.values())]
        server.files.session.start = next((root for root in roots if root and find_upwards(root, SETTINGS_FILE)), ".")
        encoding = workspace.position_encoding or "utf-16"
        server.files.encoding = getattr(encoding, "value", encoding)
        server.check_soon()
        server.watch_the_disk()

    @server.feature(types.SHUTDOWN)
    def shut_down(_: None) -> None:
        server.is_shut_down = True

    @server.feature(types.EXIT)
    def exited(_: None) -> None:
        if server.is_shut_down:
            server.exit_code = 0
        server.is_shut_down = True  # a check that is due would write to the closed stream, which pygls never gets over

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
        def changed_on_disk(_: Any) -> None:  # not `object`: pygls would take that to ask for the server too
            server.check_soon()


def _answer_requests(server: Server) -> None:
    def on(method: str, feature: Callable[[Request, Any], object], options: object = None) -> None:
        @server.feature(method, options)
        def handler(params: Any) -> object:
            return server.answer(params, lambda request: feature(request, params))

    on(types.TEXT_DOCUMENT_COMPLETION, lambda request, _: request.complete(), types.CompletionOptions(['"', ":"]))
    on(types.TEXT_DOCUMENT_DEFINITION, lambda request, _: request.definition())
    on(types.TEXT_DOCUMENT_REFERENCES, lambda request, params: request.references(params.context.include_declaration))
    on(types.TEXT_DOCUMENT_PREPARE_RENAME, lambda request, _: request.renamable())
    on(
        types.TEXT_DOCUMENT_RENAME,
        lambda request, asked: request.rename(asked.new_name, server.can_move_files, server.warn),
    )

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        answer = server.answer(params, lambda request: request.hover())
        return await answer if answer else None

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    def actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        server.check_if_due()
        shown = server.diagnosis.by_uri.get(params.text_document.uri, [])
        return list(quick_fixes(shown, params.range, Places(server.files)))


def _answer_our_own_requests(server: Server) -> None:
    @server.feature(_VERDICT)
    def verdict(_: Any) -> object:
        server.check_if_due()
        return server.diagnosis.verdict

    @server.feature(_TRUST)
    def trusted(_: Any) -> dict[str, bool]:
        with _failing_plainly():
            return {"isTrusted": server.may_run_python(server.files.session.setup())}

    # The server makes the HTML pages, so that they show unsaved text and run only Python that is trusted.
    @server.feature(_REPORT)
    def report(_: Any) -> dict[str, str]:
        with _failing_plainly():
            return {"html": report_page.render(api.check(server.files.session.project()).report).decode()}

    @server.feature(_DIFF)
    def diff(params: Any) -> dict[str, str]:
        """Against the place where the work left the base, as in `gamedata ci --base`."""
        with _failing_plainly():
            project = server.files.session.project()
            changes = api.compare(project, base_version(params.base, project), base=params.base)
            return {"html": diff_page.render(changes).decode()}
