//! Whose a branch on a remote is, as of the last fetch.

use crate::model::effect::Repo;
use crate::sim::world::View;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemoteBranch {
    /// The checkout has never heard of it.
    NotFetched,
    /// It was worked on here, or another ref holds all of its commits.
    Expendable,
    /// Somebody else's work, with this many commits that are on no other ref.
    Unmerged(usize),
}

impl View<'_> {
    pub fn remote_branch(&self, repo: &Repo, remote: &str, branch: &str) -> RemoteBranch {
        const COMMITS_COUNTED: usize = 1000;
        let Some(checkout) = self.checkout(repo) else { return RemoteBranch::NotFetched };
        let (repository, name, local) =
            (&checkout.repository, format!("refs/remotes/{remote}/{branch}"), format!("refs/heads/{branch}"));
        let Ok(tip) = repository.find_reference(&name).and_then(|reference| reference.peel_to_commit()) else {
            return if self.has_ref(repo, &local) { RemoteBranch::Expendable } else { RemoteBranch::NotFetched };
        };
        let Ok(mut commits) = repository.revwalk() else { return RemoteBranch::NotFetched };
        let is_by_user = self
            .config(Some(repo), "user.email")
            .last()
            .is_none_or(|user| user.as_bytes().eq_ignore_ascii_case(tip.author().email_bytes()));
        // Checking out a colleague's branch does not make it one's own.
        let is_holder = |other: &String| *other != name && (is_by_user || *other != local);
        for other in self.refs_under(repo, "refs/").into_iter().map(|rest| format!("refs/{rest}")).filter(is_holder) {
            // A tag of a blob holds no commit.
            _ = commits.hide_ref(&other);
        }
        let was_worked_on = || {
            let logs = ["HEAD", &local].into_iter().filter(|log| repository.reference_has_log(log) == Ok(true));
            logs.filter_map(|log| repository.reflog(log).ok())
                .any(|log| log.iter().any(|entry| entry.id_new() == tip.id()))
        };
        match commits.push(tip.id()).map_or(0, |()| commits.flatten().take(COMMITS_COUNTED).count()) {
            0 => RemoteBranch::Expendable,
            _ if is_by_user && was_worked_on() => RemoteBranch::Expendable,
            count => RemoteBranch::Unmerged(count),
        }
    }

    /// Each remote's name with each of its addresses, as they were before the call.
    pub fn remote_urls(&self, repo: &Repo) -> Vec<(String, String)> {
        let mut urls = Vec::new();
        if let Some(checkout) = self.checkout(repo)
            && let Some(Ok(entries)) = checkout.config().map(|config| config.entries(Some(r"^remote\..*\.(push)?url$")))
        {
            _ = entries.for_each(|entry| {
                let key = String::from_utf8_lossy(entry.name_bytes());
                if let Some((name, _)) = key.trim_start_matches("remote.").rsplit_once('.')
                    && entry.has_value()
                {
                    urls.push((name.to_owned(), String::from_utf8_lossy(entry.value_bytes()).into_owned()));
                }
            });
        }
        urls
    }
}
