//! The two ways through a condition that cannot be decided, and how they come together again.

use super::machine::{Evaluation, Machine, Stop, Variables};
use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::world::Overlay;

struct Snapshot<'t> {
    variables: Vec<(usize, Variables<'t>)>,
    overlay: Overlay,
    cwd: Value,
}

impl<'t> Machine<'_, '_, '_, 't> {
    fn snapshot(&self) -> Snapshot<'t> {
        let variables = self.chain().map(|scope| (scope, self.scopes[scope].variables.clone())).collect();
        Snapshot { variables, overlay: self.process.view.overlay.clone(), cwd: self.process.cwd.clone() }
    }

    fn restore(&mut self, snapshot: Snapshot<'t>) {
        snapshot.variables.into_iter().for_each(|(scope, variables)| self.scopes[scope].variables = variables);
        (self.process.view.overlay, self.process.cwd) = (snapshot.overlay, snapshot.cwd);
    }

    fn merge(&mut self, other: Snapshot<'t>) -> Result<(), Limit> {
        for (scope, theirs) in other.variables {
            if !self.scopes[scope].variables.ptr_eq(&theirs) {
                self.spend(theirs.size() * 4)?;
                for (name, one) in &theirs {
                    let own = self.scopes[scope].variables.get(name);
                    if !own.is_some_and(|own| own.is(one)) {
                        let either = own.map_or_else(|| one.clone(), |own| one.either(own));
                        self.spend(either.as_text().map_or(0, |text| text.len()))?;
                        self.scopes[scope].variables.insert_mut(name, either);
                    }
                }
            }
        }
        if !self.process.view.overlay.is(&other.overlay) {
            self.spend(other.overlay.size() * limits::PART_BYTES)?;
            self.process.view.overlay.merge(&other.overlay, self.process.view.world);
        }
        self.process.cwd = self.process.cwd.either(&other.cwd, "$PWD");
        Ok(())
    }

    /// Goes the first way if `holds`, the second if not, and both if that cannot be told.
    pub fn branch(
        &mut self,
        holds: Option<bool>,
        yes: impl FnOnce(&mut Self) -> Evaluation<'t>,
        no: impl FnOnce(&mut Self) -> Evaluation<'t>,
    ) -> Evaluation<'t> {
        match holds {
            Some(true) => return yes(self),
            Some(false) => return no(self),
            None => self.doubts += 1,
        }
        let before = self.snapshot();
        let one = yes(self);
        let after_one = self.snapshot();
        self.restore(before);
        let other = no(self);
        self.doubts -= 1;
        // A way that has ended the script leaves nothing for the statements that follow.
        match (one.as_ref().err().map(Stop::ends_script), other.as_ref().err().map(Stop::ends_script)) {
            (Some(true), None | Some(false)) => {}
            (None | Some(false), Some(true)) => self.restore(after_one),
            _ => self.merge(after_one)?,
        }
        match (one, other) {
            (Err(Stop::Limit(limit)), _) | (_, Err(Stop::Limit(limit))) => Err(limit.into()),
            (Ok(one), Ok(other)) => Ok(one.either(&other)),
            (Ok(value), Err(stop)) | (Err(stop), Ok(value)) => {
                self.note_escape(stop);
                Ok(value)
            }
            (Err(one), Err(other)) => {
                let (nearer, further) = if one.reach() <= other.reach() { (one, other) } else { (other, one) };
                self.note_escape(further);
                Err(nearer)
            }
        }
    }

    /// Notes that another way through the code has stopped like this.
    pub fn note_escape(&mut self, stop: Stop<'t>) {
        self.escapes += usize::from(!stop.ends_script());
        if let Stop::Return(value) = stop {
            self.early_result =
                Some(self.early_result.take().map_or_else(|| value.clone(), |earlier| earlier.either(&value)));
        }
    }
}

impl Stop<'_> {
    fn ends_script(&self) -> bool {
        matches!(self, Self::Raise | Self::Exit | Self::Limit(_))
    }

    /// How much of the script it skips.
    fn reach(&self) -> u8 {
        match self {
            Self::Continue => 0,
            Self::Break => 1,
            Self::Return(_) => 2,
            Self::Raise => 3,
            Self::Exit | Self::Limit(_) => 4,
        }
    }
}
