//! What monban tells a client, in words that no client owns. Every text is final: translated, masked and bounded.

/// The default is silence. There is no way to say "allow", which would skip the client's own prompt.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Reply {
    /// Holds back a call, or an agent that wants to stop.
    pub objection: Option<Objection>,
    /// For the model.
    pub context: Option<String>,
    /// For the user.
    pub notice: Option<String>,
    /// After a call: what replaces the texts of its output, one for one and in their order.
    pub output: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Objection {
    /// The user decides. A client that cannot ask is given a denial.
    Ask(String),
    Deny(String),
}

impl Objection {
    pub fn reason(&self) -> &str {
        let (Self::Ask(reason) | Self::Deny(reason)) = self;
        reason
    }
}

impl Reply {
    /// Both replies as one. Where only one can hold, this one does.
    pub fn and(self, other: Self) -> Self {
        let both = |first: Option<String>, second| first.into_iter().chain(second).reduce(|a, b| format!("{a}\n{b}"));
        Self {
            objection: self.objection.or(other.objection),
            context: both(self.context, other.context),
            notice: both(self.notice, other.notice),
            output: self.output.or(other.output),
        }
    }

    pub fn reason(&self) -> Option<&str> {
        self.objection.as_ref().map(Objection::reason)
    }
}
