//! What the author can do about a finding: apply its safe fix, or waive it.

use std::iter::once;

use a0kit_text::BOM;
use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CreateFile, CreateFileOptions, DocumentChange,
    Edit, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit, TextDocumentIdentifier,
    WorkspaceEdit,
};

use super::client::Client;
use super::documents::{Document, without_links};
use super::plugin::Plugin;
use super::problem::Problem;
use super::workspace::Workspace;
use super::{text, waiver};
use crate::check::fix::{self, Fixed};
use crate::util::text::saved_like;

pub(super) struct Actions<'a> {
    pub workspace: &'a Workspace,
    pub client: &'a Client,
}

impl Actions<'_> {
    pub(super) fn at(&self, document: &Document, request: &CodeActionParams) -> Vec<CodeAction> {
        let problems = self.workspace.problems_at(document, request.range);
        let wants = |kind: CodeActionKind| {
            let is_part_of = |it: &CodeActionKind| {
                format!("{}.", kind.as_str()).starts_with(&format!("{}.", it.as_str()))
            };
            request.context.only.as_ref().is_none_or(|only| only.iter().any(is_part_of))
        };
        let mut actions = Vec::new();
        if wants(CodeActionKind::QuickFix) {
            actions.extend(problems.iter().filter_map(|(plugin, it)| self.fix(plugin, it)));
            for waiver in problems.iter().filter_map(|(plugin, it)| self.waive(plugin, it)) {
                if actions.iter().all(|it| it.title != waiver.title) {
                    actions.push(waiver);
                }
            }
        }
        if wants(CodeActionKind::SourceFixAll) {
            actions.extend(self.fix_all(document));
        }
        actions
    }

    fn fix(&self, plugin: &Plugin, problem: &Problem) -> Option<CodeAction> {
        let finding = &problem.fault.finding;
        let files = fix::plan_for(plugin.subject.as_ref()?, once(finding));
        let title = format!("Fix {}", problem.fault.rule.as_ref()?);
        let edit = self.edit(plugin, &files, false)?;
        Some(CodeAction { is_preferred: Some(true), ..quick_fix(title, problem, edit) })
    }

    fn fix_all(&self, document: &Document) -> Option<CodeAction> {
        let plugin = self.workspace.plugin_of(document)?;
        let here = plugin.problems.iter().filter(|problem| problem.file == document.path);
        let files = fix::plan_for(plugin.subject.as_ref()?, here.map(|it| &it.fault.finding));
        Some(CodeAction {
            title: "Apply all of a0kit's safe fixes in this file".into(),
            kind: Some(CodeActionKind::SourceFixAll),
            edit: Some(self.edit(plugin, &files, false)?),
            ..CodeAction::default()
        })
    }

    fn waive(&self, plugin: &Plugin, problem: &Problem) -> Option<CodeAction> {
        let rule = plugin.rule_of(problem)?.rule();
        if rule.is_mandatory() || !problem.fault.is_finding {
            return None;
        }
        let repo = plugin.subject.as_ref()?.repo();
        let path = repo.settings.file_for(waiver::KEY);
        let saved = repo.own_file(&path, repo.limits().yaml_bytes).ok()?;
        let (is_new, saved) = (saved.is_none(), saved.unwrap_or_default());
        let scope = problem.fault.finding.place.path.as_deref();
        let after = waiver::add(&a0kit_text::decode(saved.clone()).ok()?, &rule.id, scope)?;
        let after = saved_like(&saved, &after);
        let file = Fixed { path, after, before: String::from_utf8(saved).ok()? };
        let title = format!("Waive {} for {}", rule.id, scope.unwrap_or("this plugin"));
        Some(quick_fix(title, problem, self.edit(plugin, &[file], is_new)?))
    }

    /// None if it would change nothing, or the editor cannot make it.
    fn edit(&self, plugin: &Plugin, files: &[Fixed], are_new: bool) -> Option<WorkspaceEdit> {
        if files.is_empty() || (are_new && !self.client.creates_files) {
            return None;
        }
        let mut edits = Vec::new();
        for Fixed { path, before, after } in files {
            let file = without_links(&plugin.root.join(path));
            let open = self.workspace.documents.at(&file);
            // Most editors keep a byte order mark out of the text.
            let edit = match open.is_some_and(|it| it.text.starts_with(BOM)) {
                true => text::edit(before, after),
                false => text::edit(before.trim_start_matches(BOM), after.trim_start_matches(BOM)),
            };
            edits.push((self.workspace.uri(&file)?, open.map(|it| it.version), edit));
        }
        if !self.client.checks_versions && !are_new {
            let changes = edits.into_iter().map(|(uri, _, edit)| (uri, vec![edit]));
            return Some(WorkspaceEdit { changes: Some(changes.collect()), ..Default::default() });
        }
        let changes = edits.into_iter().flat_map(|(uri, version, edit)| {
            let options = Some(CreateFileOptions { overwrite: None, ignore_if_exists: Some(true) });
            let create = CreateFile { uri: uri.clone(), options, annotation_id: None };
            let text_document = OptionalVersionedTextDocumentIdentifier {
                version,
                text_document_identifier: TextDocumentIdentifier { uri },
            };
            let edit = TextDocumentEdit { text_document, edits: vec![Edit::TextEdit(edit)] };
            let create = are_new.then_some(DocumentChange::CreateFile(create));
            create.into_iter().chain([DocumentChange::TextDocumentEdit(edit)])
        });
        Some(WorkspaceEdit { document_changes: Some(changes.collect()), ..Default::default() })
    }
}

fn quick_fix(title: String, problem: &Problem, edit: WorkspaceEdit) -> CodeAction {
    CodeAction {
        title,
        kind: Some(CodeActionKind::QuickFix),
        diagnostics: Some(vec![problem.diagnostic.clone()]),
        edit: Some(edit),
        ..CodeAction::default()
    }
}
