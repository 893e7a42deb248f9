//! Tools that send an HTTP request of the caller's choosing.

use super::name::Name;
use crate::clients::protocol::json::{self, Fields};
use crate::model::call::Act;

const CHANGING_METHODS: &[&str] = &["post", "put", "patch", "delete"];

pub fn act(name: &Name, fields: &Fields) -> Option<Act> {
    let url = fields.text("url").filter(|url| url.starts_with("http"))?;
    let in_name = || CHANGING_METHODS.iter().find(|method| name.has(&[method]) && name.mentions(&["http", "request"]));
    let method = fields.text("method").or_else(|| in_name().map(|&method| method.to_owned()))?;
    // A body may be given as text or as an object.
    let body = ["body", "data", "json"].iter().find_map(|key| fields.get(key));
    let body = body.map(|body| ["--data-raw".to_owned(), json::text(body).unwrap_or_else(|| body.get().to_owned())]);
    let start = ["curl".to_owned(), "-X".to_owned(), method.to_uppercase(), url];
    Some(Act::Like(start.into_iter().chain(body.into_iter().flatten()).collect()))
}
