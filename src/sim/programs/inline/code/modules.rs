//! The modules that a script imports from its own folder.

use super::machine::{Evaluation, Machine, Scope, Stop};
use super::parse;
use super::terms::{Object, Term};
use crate::model::value::Value;
use crate::sim::programs::inline::files::read_script;

/// A script with more modules of its own is an application. The rest of them are not followed.
pub const MOST_MODULES: usize = 8;

impl<'t> Machine<'_, '_, '_, 't> {
    pub fn import(&mut self, name: &str) -> Evaluation<'t> {
        Ok(self.own_module(name)?.unwrap_or_else(|| self.module(name)))
    }

    fn own_module(&mut self, name: &str) -> Result<Option<Term<'t>>, Stop<'t>> {
        let folder = self.file().and_then(|file| Some(Value::from_path(file.parent()?)));
        let Some(folder) = folder.filter(|_| self.is_python() || name.starts_with('.')) else { return Ok(None) };
        let file = if self.is_python() {
            format!("{}.py", name.trim_start_matches('.').replace('.', "/"))
        } else {
            name.to_owned()
        };
        let file = folder.descend(&file.into());
        if let Some(known) = self.modules.get(&*file) {
            return Ok(Some(known.clone()));
        } else if self.slots.is_empty() || file.ends_with(".json") {
            return Ok(None);
        }
        let Some((text, script)) = read_script(self.process, self.language, &file) else { return Ok(None) };
        let Some(slot) = self.slots.pop() else { return Ok(None) };
        let block = parse::parse(self.language, slot.text.get_or_init(|| text))?;
        self.modules.insert(file.to_string(), Term::Unknown);

        let exports = self.object(Object { is_open: true, ..Object::default() })?;
        let module =
            self.object(Object { members: [("exports".to_owned(), Term::Object(exports))].into(), is_open: true })?;
        let given =
            [("__name__", Term::text(name)), ("module", Term::Object(module)), ("exports", Term::Object(exports))];
        self.scopes.push(Scope { variables: given.into_iter().collect(), script: Some(script), ..Scope::default() });
        let importer = std::mem::replace(&mut self.scope, self.scopes.len() - 1);
        let result = self.block(slot.block.get_or_init(|| block));
        let own = std::mem::replace(&mut self.scope, importer);
        if let Err(Stop::Limit(limit)) = result {
            return Err(limit.into());
        }
        // Every name at the top counts as exported.
        let names = self.scopes[own].variables.iter().map(|(name, value)| ((*name).to_owned(), value.clone()));
        self.objects[exports].members.extend(names);
        let value = self.member(&Term::Object(module), "exports")?;
        self.modules.insert(file.into_string(), value.clone());
        Ok(Some(value))
    }
}
