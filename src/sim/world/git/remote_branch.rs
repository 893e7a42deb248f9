//! Whose a branch on a remote is, as of the last fetch.

use crate::model::effect::Repo;
use crate::model::truth::Cause;
use crate::sim::world::view::View;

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
    pub fn remote_branch(&self, repo: &Repo, remote: &str, branch: &str) -> Result<RemoteBranch, Cause> {
        let (checkout, name, local) =
            (self.checkout(repo), format!("refs/remotes/{remote}/{branch}"), format!("refs/heads/{branch}"));
        let Some(tip) = checkout.refs.target(&name)? else {
            return Ok(if self.has_ref(repo, &local) { RemoteBranch::Expendable } else { RemoteBranch::NotFetched });
        };
        let commit = checkout.objects.database()?.find_commit(tip).map_err(|_| checkout.objects.fault())?;
        let is_by_user = self
            .config(Some(repo), "user.email")
            .last()
            .is_none_or(|user| user.as_bytes().eq_ignore_ascii_case(commit.author().email_bytes()));
        // Checking out a colleague's branch does not make it one's own.
        let held = checkout.tips(|other| other != name && (is_by_user || other != local))?;
        let has_been_on = |log: &str| checkout.logged(log).is_ok_and(|commits| commits.contains(&tip));
        Ok(match checkout.count_unheld(&[tip], &held)? {
            0 => RemoteBranch::Expendable,
            _ if is_by_user && (has_been_on("HEAD") || has_been_on(&local)) => RemoteBranch::Expendable,
            count => RemoteBranch::Unmerged(count),
        })
    }

    /// Each remote's name with each of its addresses, as they were before the call.
    pub fn remote_urls(&self, repo: &Repo) -> Vec<(String, String)> {
        let mut urls = Vec::new();
        for (key, values) in self.checkout(repo).settings.under("remote.") {
            if let Some((name, "url" | "pushurl")) = key.rsplit_once('.') {
                urls.extend(values.iter().map(|url| (name.to_owned(), url.to_string())));
            }
        }
        urls
    }
}
