//! A field with wildcards, turned into the paths that it matches.

use super::fields::Field;
use super::patterns::{GroupPattern, Syntax};
use super::qualifiers::Qualifiers;
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::shell::posix::interpreter::Interpreter;
use crate::sim::shell::posix::state::State;
use crate::sim::world::Globbing;

impl Interpreter<'_, '_> {
    pub(super) fn glob(&mut self, state: &mut State, field: Field, texts: &mut Vec<Value>) -> Result<(), Limit> {
        const LONGEST: usize = 4096;
        let flags = state.scope.flags;
        if !field.has_wildcards(flags.has_extended_globs) || flags.has_no_globs || field.text.len() > LONGEST {
            texts.push(field.text);
            return Ok(());
        }
        let pattern = field.pattern();
        if pattern.contains("**/") {
            self.note_zsh_differs(state);
        }
        let has_ksh_group =
            |text: &str, signs: &[&str]| flags.has_ksh_globs && signs.iter().any(|sign| text.contains(sign));
        let (wildcards, qualifiers) = if flags.is_zsh() && !has_ksh_group(&pattern, &["!(", "@(", "+("]) {
            Qualifiers::split_off(&pattern)
        } else {
            (&*pattern, None)
        };
        let cwd = state.scope.cwd.clone();
        if let Some(spelling) = cwd.descend(&field.text).unknown_spelling() {
            let unknown = field.with_unknown_wildcards(spelling);
            let without_qualifiers = qualifiers.and_then(|_| unknown.rsplit_once('('));
            texts.push(without_qualifiers.map_or_else(|| unknown.clone(), |(path, _)| unknown.derive(path)));
            return Ok(());
        }
        let syntax = match (flags.is_zsh(), flags.has_extended_globs) {
            _ if has_ksh_group(wildcards, &["!(", "@(", "+(", "?(", "*("]) => Syntax::Bash,
            (true, true) => Syntax::ZshExtended,
            (true, false) => Syntax::Zsh,
            (false, _) => Syntax::Bash,
        };
        let groups = GroupPattern::read(wildcards, syntax, self.world)?;
        let hidden = flags.globbing.hidden
            || qualifiers.as_ref().is_some_and(|qualifiers| qualifiers.matches_hidden)
            || groups.as_ref().is_some_and(|groups| groups.names_hidden_files);
        let (view, plain) = (self.view(state), groups.as_ref().map_or(wildcards, |groups| &groups.wider));
        let mut found = view
            .glob(&cwd, plain, Globbing { hidden, ..flags.globbing })
            .unwrap_or_else(|_| vec![self.world.rest_of_listing(&field.text)]);
        if let Some(groups) = &groups {
            found.retain(|path| !path.is_known() || groups.matches(path));
        }
        let mut may_vanish = flags.drops_unmatched_globs;
        if let Some(qualifiers) = qualifiers {
            if qualifiers.runs_code {
                self.note_unseen_work(state);
            }
            let selected = qualifiers.select(&view, &cwd, found);
            found = selected
                .iter()
                .map(|path| self.modified(state, path, &qualifiers.modifiers))
                .collect::<Result<_, _>>()?;
            may_vanish |= qualifiers.may_match_nothing;
        }
        if found.is_empty() && !may_vanish {
            // zsh refuses the command, unless the user's settings say otherwise. Neither is certain.
            texts.push(if flags.is_zsh() { field.text.estimated() } else { field.text });
        }
        texts.extend(found);
        Ok(())
    }
}
