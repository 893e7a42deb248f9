//! The properties, methods and indexes of objects.

use std::time::UNIX_EPOCH;

use super::interpreter::Interpreter;
use super::object::{COUNTED_BYTES, OWN_TEXT, Object, pair};
use super::paths::{parent, stem_and_extension};
use super::state::State;
use super::syntax::{Access, Expr};
use super::variables::with_member;
use super::{dates, dotnet};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::world::{Kind, Links};

/// The methods that only say whether or where a text holds another.
const QUESTIONS: [&str; 7] = ["contains", "containskey", "startswith", "endswith", "equals", "indexof", "lastindexof"];

impl Interpreter<'_, '_> {
    pub(super) fn access(&mut self, state: &mut State, base: &Expr, accesses: &[Access]) -> Result<Object, Limit> {
        let whole = self.evaluate(state, base)?;
        // The keys that lead from the variable to the present object, for a method that changes it.
        let (mut object, mut keys) = (whole.clone(), Vec::new());
        for access in accesses {
            let (Access::Index(key) | Access::Property(key) | Access::Method(key, _)) = access;
            let key = self.evaluate(state, key)?;
            let name = key.text().to_lowercase();
            object = match access {
                Access::Index(_) => index(&object, &key),
                Access::Property(_) if !key.text().is_known() => Object::made_of([&object], "$(…)"),
                Access::Property(_) if matches!(&*name, "count" | "length") && object.bytes() < COUNTED_BYTES => {
                    self.only_examine(&object)?;
                    self.property(state, &object, &name)?
                }
                Access::Property(_) => self.property(state, &object, &name)?,
                Access::Method(_, arguments) => {
                    let arguments = self.evaluate_all(state, arguments)?;
                    self.world.spend_bytes(object.bytes())?;
                    if QUESTIONS.contains(&&*name) && object.bytes() < COUNTED_BYTES {
                        self.only_examine(&object)?;
                    }
                    if let Some(changed) = changed_collection(&object, &name, &arguments) {
                        self.change_in_place(state, base, with_member(&whole, &keys, changed));
                        Object::Null
                    } else {
                        self.method(state, &object, &name, &arguments)?
                    }
                }
            };
            self.world.spend_bytes(if matches!(access, Access::Index(_)) { object.bytes() } else { 0 })?;
            keys.push(key);
        }
        Ok(object)
    }

    /// `name` is in lower case.
    pub(super) fn property(&self, state: &State, object: &Object, name: &str) -> Result<Object, Limit> {
        let count = |count: usize| i64::try_from(count).ok().into();
        Ok(match (object, name) {
            (Object::Doubt, _) => Object::Doubt,
            (Object::Table(_), _) if let Some(entry) = object.entry(name) => entry.clone(),
            (Object::Table(_), _) if let Some(own) = object.entry(OWN_TEXT) => self.property(state, own, name)?,
            (Object::Table(table), "keys") => table.keys.iter().cloned().collect(),
            (Object::Table(table), "values") => Object::list(table.items.clone()),
            (Object::List(list), "count" | "length") if list.has_doubt => None::<i64>.into(),
            (Object::List(all) | Object::Table(all), "count" | "length") => count(all.items.len()),
            (Object::List(list), _) => {
                self.world.spend_bytes(object.bytes())?;
                let each = list.items.iter().map(|item| self.property(state, item, name));
                Object::of_output(each.collect::<Result<_, _>>()?)
            }
            (Object::Null, "count" | "length") => count(0),
            (Object::Text(text), "length") => {
                text.certain().map_or(None::<i64>.into(), |text| count(text.encode_utf16().count()))
            }
            (Object::Text(text), "count") if text.certain().is_none() => None::<i64>.into(),
            (_, "count") => count(1),
            (Object::Null, _) => Object::Null,
            (Object::Item(path, kind), _) => self.item_property(state, path, *kind, name),
            (Object::Type(kind), _) => dotnet::static_property(kind, name, &self.start.cwd),
            // What `Select-String` finds is followed as the text of its line.
            (Object::Text(_), "line") => object.clone(),
            (Object::Text(text), "guid" | "path" | "fullname") if text.exact().is_none() => object.clone(),
            (Object::Text(text), _) => Object::made_of([object], text.unknown_spelling().unwrap_or(name)),
            _ => Object::unknown(name),
        })
    }

    fn item_property(&self, state: &State, path: &Value, kind: Kind, name: &str) -> Object {
        let view = self.view(state);
        let target = || view.target(&state.cwd, path, Links::Follow);
        let metadata = || view.metadata(&target().path).filter(|_| !view.is_estimate());
        let last = path.base_name();
        let (stem, extension) = stem_and_extension(&last);
        match name {
            "fullname" | "path" | "providerpath" | "pspath" => path.clone().into(),
            "name" | "pschildname" => last.into(),
            "basename" => if kind == Kind::Folder { last } else { stem }.into(),
            "extension" => extension.into(),
            "directoryname" | "psparentpath" => parent(path).into(),
            "directory" | "parent" => Object::Item(parent(path), Kind::Folder),
            "psiscontainer" => Object::Bool(view.is_folder(&target().path)),
            "exists" if !view.is_estimate() => view.exists(&target()).into(),
            "length" if kind == Kind::Folder => Object::Number(1),
            "length" => metadata().and_then(|file| i64::try_from(file.len()).ok()).into(),
            "lastwritetime" | "lastwritetimeutc" => {
                let seconds =
                    || i64::try_from(metadata()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_secs()).ok();
                seconds().map_or_else(|| Object::unknown(name), Object::Date)
            }
            _ => Object::unknown(name),
        }
    }

    /// `name` is in lower case.
    pub(super) fn method(
        &mut self,
        state: &mut State,
        object: &Object,
        name: &str,
        arguments: &[Object],
    ) -> Result<Object, Limit> {
        self.context.spend_steps(1)?;
        Ok(match (object, name, arguments) {
            _ if !state.goes_on() => Object::Null,
            (Object::Doubt, ..) => Object::Doubt,
            (Object::Type(kind), ..) => self.static_method(state, kind, name, arguments)?,
            (Object::Block(block), "invoke" | "invokereturnasis", _) => {
                let given: Vec<_> = arguments.iter().cloned().map(super::binding::ArgumentValue::Plain).collect();
                let output = self.capture(state, |shell, state| shell.call(state, block, &given, None, false))?;
                Object::of_output(self.spread(output)?)
            }
            (Object::Block(_), "getnewclosure", _) => object.clone(),
            (_, "where", [Object::Block(test), ..]) => {
                Object::list(self.filter(state, object.items(), test.is_inert, |shell, state, item| {
                    shell.result_for(state, test, item)
                })?)
            }
            (_, "foreach", [Object::Block(body), ..]) => {
                let output = self.capture(state, |shell, state| shell.run_for_each(state, body, object.items()))?;
                Object::list(self.spread(output)?)
            }
            (Object::List(_), "contains", [_]) => None::<bool>.into(),
            (Object::List(_), "toarray" | "getenumerator" | "clone", []) => object.clone(),
            (Object::List(list), ..) => {
                let each = list.items.iter().map(|item| self.method(state, item, name, arguments));
                let results = each.collect::<Result<Vec<_>, _>>()?;
                Object::of_output(
                    results.iter().flat_map(Object::items).filter(|item| **item != Object::Null).cloned().collect(),
                )
            }
            (Object::Table(_), "containskey" | "contains", [key]) => {
                key.text().certain().map(|key| object.entry(key).is_some()).into()
            }
            (Object::Table(_), "getenumerator", _) => Object::list(object.entries().into_iter().map(pair).collect()),
            (Object::Date(date), ..) => dates::method(*date, name, arguments),
            (Object::Item(path, kind), ..) => self.item_method(state, path, *kind, name, arguments)?,
            // Only a file or a folder is likely to have these.
            (Object::Text(path), "delete" | "moveto" | "copyto", _) if path.is_wholly_unknown() => self.item_method(
                state,
                path,
                if arguments.is_empty() { Kind::File } else { Kind::Folder },
                name,
                arguments,
            )?,
            _ => match self.string_method(&object.text(), name, arguments)? {
                Some(result) => result,
                None => self.unmodelled_method(state, name, [object].into_iter().chain(arguments)),
            },
        })
    }

    fn item_method(
        &mut self,
        state: &mut State,
        path: &Value,
        kind: Kind,
        name: &str,
        arguments: &[Object],
    ) -> Result<Object, Limit> {
        let same = match name {
            "tostring" => return Ok(path.clone().into()),
            "refresh" => return Ok(Object::Null),
            "moveto" => "move",
            "copyto" => "copy",
            "create" if kind == Kind::Folder => "createdirectory",
            other => other,
        };
        let arguments = [&[path.clone().into()], arguments].concat();
        self.static_method(state, if kind == Kind::Folder { "io.directory" } else { "io.file" }, same, &arguments)
    }
}

/// What a list or a table is after a method that changes it.
fn changed_collection(object: &Object, name: &str, arguments: &[Object]) -> Option<Object> {
    Some(match (object, name, arguments) {
        (Object::List(list), "add" | "push" | "enqueue", [_]) => Object::list([&list.items, arguments].concat()),
        (Object::List(list), "addrange", [more]) => Object::list([&list.items, more.items()].concat()),
        (Object::List(list), "insert", [_, new]) => {
            Object::list([&list.items[..], &[new.clone(), Object::Doubt]].concat())
        }
        (Object::List(_), "remove" | "removeat" | "clear" | "sort" | "reverse", _) => object.clone().estimated(),
        (Object::Table(_), "add" | "set_item", [key, value]) => {
            with_member(object, std::slice::from_ref(key), value.clone())
        }
        (Object::Table(_), "remove", [key]) => {
            let key = key.text();
            Object::table(object.entries().into_iter().filter(|(own, _)| !own.eq_ignore_ascii_case(&key)))
        }
        _ => return None,
    })
}

fn index(object: &Object, key: &Object) -> Object {
    let place = |length: usize| {
        let (index, length) = (key.number()?, i64::try_from(length).ok()?);
        Some(usize::try_from(if index < 0 { index.saturating_add(length) } else { index }).unwrap_or(usize::MAX))
    };
    let vague = || Object::made_of([object], "$(…)");
    match (object, key) {
        (_, Object::List(keys)) if keys.items.len().saturating_mul(object.bytes()) <= 1 << 26 => {
            Object::list(keys.items.iter().map(|key| index(object, key)).filter(|item| *item != Object::Null).collect())
        }
        (Object::Table(_), _) if let Some(name) = key.text().certain() => {
            object.entry(name).cloned().unwrap_or(Object::Null)
        }
        (Object::Table(_), _) => vague(),
        (Object::Text(text), _) => {
            let character = text.known().and_then(|text| text.chars().nth(place(text.chars().count())?));
            character.map_or_else(vague, |c| text.derive(c).into())
        }
        (Object::List(list), _) if list.has_doubt => {
            let items: Vec<_> = list.items.iter().filter(|item| !item.is_doubt()).collect();
            place(items.len()).and_then(|place| items.get(place)).map_or_else(vague, |&item| item.clone().estimated())
        }
        _ => place(object.items().len())
            .map_or_else(vague, |place| object.items().get(place).cloned().unwrap_or(Object::Null)),
    }
}
