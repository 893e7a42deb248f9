//! The parts of an address as programs take it: with or without a scheme, and perhaps with unknown parts.
//!
//! A library for URLs would refuse most of these, such as `localhost:5000/app` and `$API/repos/a/b`.

use std::fmt;
use std::net::IpAddr;

use crate::model::value::WILDCARD;

#[derive(Clone, Copy, Debug)]
pub struct Url<'a> {
    /// Empty for a path or a `file:` address.
    pub host: &'a str,
    /// Without its first slash.
    pub path: &'a str,
    pub query: &'a str,
}

impl<'a> Url<'a> {
    pub fn parse(text: &'a str) -> Self {
        let text = text.split('#').next().unwrap_or_default();
        let (text, query) = text.split_once('?').unwrap_or((text, ""));
        let rest = match text.split_once("://") {
            Some((_, rest)) => rest,
            None if text.starts_with("file:") || text.starts_with(['.', '~']) => {
                return Self { host: "", path: text, query };
            }
            None => text,
        };
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let host_and_port = authority.rsplit('@').next().unwrap_or_default();
        let host = match host_and_port.strip_prefix('[') {
            Some(bracketed) => bracketed.split(']').next(),
            None => host_and_port.split(':').next(),
        };
        Self { host: host.unwrap_or_default(), path, query }
    }

    /// Whether it is on this machine.
    pub fn is_local(&self) -> bool {
        let host = self.host.to_ascii_lowercase();
        matches!(&*host, "" | "localhost" | "host.docker.internal" | "host.containers.internal")
            || host.ends_with(".localhost")
            || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback() || address.is_unspecified())
    }

    /// The last name in the path, under which a download is saved.
    pub fn file_name(&self) -> Option<&'a str> {
        self.path.rsplit('/').next().filter(|name| !name.is_empty())
    }
}

/// Leaves out the user, the password and the query, where tokens are passed.
impl fmt::Display for Url<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{}/{}", self.host, self.path).trim_end_matches('/').replace(WILDCARD, "…").as_str())
    }
}
