//! Marks that travel with text through pipes, variables and files, and say where it came from.

use std::hash::{Hash, Hasher};
use std::ops::{BitOr, BitOrAssign};

/// A small set. Two marks have fixed meanings, and the simulation hands out the others as it goes.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Marks(u64);

impl Marks {
    /// The text may hold a secret from the hook's own environment.
    pub const ENVIRONMENT: Self = Self(1);
    /// The call spelled the text out, and then sent it through a filter.
    pub const FILTERED: Self = Self(2);
    /// How many [`Self::numbered`] marks there are.
    pub const NUMBERED: usize = 62;

    /// All numbers from the last share one mark.
    pub fn numbered(number: usize) -> Self {
        Self(4 << number.min(Self::NUMBERED - 1))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has_any(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    pub fn has_any_but(self, others: Self) -> bool {
        self.0 & !others.0 != 0
    }
}

impl BitOr for Marks {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Marks {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// Where a text came from has no bearing on whether it equals another.
impl PartialEq for Marks {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Marks {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
