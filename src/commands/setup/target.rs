//! Where monban can be installed.

use std::path::Path;
use std::ptr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::clients::registration::interface::Scope;
use crate::clients::{self, Client};
use crate::commands::help;

#[derive(Clone, Copy)]
pub enum Target {
    Client(&'static dyn Client),
    Git,
}

impl Target {
    pub fn parser() -> impl TypedValueParser<Value = Self> {
        let clients =
            clients::ALL.iter().map(|client| PossibleValue::new(client.profile().name).help(client.profile().title));
        let git = PossibleValue::new("git").help(help::text(
            "This repository's pre-push hook, for pushes that no client's hook sees",
            "このリポジトリの pre-push フック。クライアントのフックから見えない push を止めます",
        ));
        PossibleValuesParser::new(clients.chain([git]))
            .map(|name| clients::named(&name).map_or(Self::Git, Self::Client))
    }
}

/// Whether the user has the client or, for a project's registration, the project has its settings.
pub fn is_found(client: &dyn Client, scope: Scope, folder: &Path) -> bool {
    client.profile().is_present()
        || (scope == Scope::Project && owns_its_files(client) && client.registration().project_mark(folder).is_dir())
}

/// False for a client that reads the hook files of another.
pub fn owns_its_files(client: &dyn Client) -> bool {
    ptr::eq(client.registration().owner(), client.profile())
}
