//! Brace expansion: `{a,b}` and `{1..3}`.

use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::programs::sequence;
use crate::sim::shell::posix::syntax::{Part, Word};
use crate::sim::world::World;

#[derive(Clone)]
pub enum Piece<'w> {
    Bare(Value),
    Other(&'w Part),
}

impl<'w> Piece<'w> {
    pub fn of(part: &'w Part) -> Self {
        match part {
            Part::Bare(text) => Self::Bare(text.clone()),
            other => Self::Other(other),
        }
    }
}

type Words<'w> = Vec<Vec<Piece<'w>>>;

/// An open `{`: the words before it, and the choices that commas have ended.
struct Group<'w> {
    before: Words<'w>,
    choices: Vec<Words<'w>>,
}

pub fn expand<'w>(world: &World, word: &'w Word) -> Result<Words<'w>, Limit> {
    let has = |mark: char| word.iter().any(|part| matches!(part, Part::Bare(text) if text.contains(mark)));
    if !has('{') || !has('}') {
        return Ok(vec![word.iter().map(Piece::of).collect()]);
    }
    let (mut open, mut current): (Vec<Group>, Words) = (Vec::new(), vec![Vec::new()]);
    for part in word {
        let Part::Bare(text) = part else {
            current = product(world, current, &[vec![Piece::Other(part)]])?;
            continue;
        };
        for run in text.split_inclusive(['{', ',', '}']) {
            let plain = run.strip_suffix(['{', ',', '}']).unwrap_or(run);
            current = product(world, current, &literal(text.derive(plain)))?;
            current = match (run.get(plain.len()..).unwrap_or_default(), open.last_mut()) {
                ("{", _) => {
                    open.push(Group { before: current, choices: Vec::new() });
                    (open.len() <= limits::NESTING).then(|| vec![Vec::new()]).ok_or(Limit::Nesting)?
                }
                (",", Some(group)) => {
                    group.choices.push(current);
                    vec![Vec::new()]
                }
                ("}", Some(_)) => open.pop().map_or(Ok(Words::new()), |group| group.close(world, current))?,
                (mark, _) => product(world, current, &literal(mark.into()))?,
            };
        }
    }
    while let Some(group) = open.pop() {
        current = group.into_text(world, current, "")?;
    }
    Ok(current)
}

impl<'w> Group<'w> {
    fn close(self, world: &World, last: Words<'w>) -> Result<Words<'w>, Limit> {
        if !self.choices.is_empty() {
            return product(world, self.before, &self.choices.into_iter().flatten().chain(last).collect::<Words>());
        }
        match &*last {
            [only]
                if let [Piece::Bare(text)] = &**only
                    && let Some(items) = range(text) =>
            {
                product(world, self.before, &items.into_iter().flat_map(literal).collect::<Words>())
            }
            _ => self.into_text(world, last, "}"),
        }
    }

    /// Puts back the marks of a group that turned out to be none.
    fn into_text(self, world: &World, last: Words<'w>, end: &str) -> Result<Words<'w>, Limit> {
        let mut words = self.before;
        for (index, choice) in self.choices.iter().chain([&last]).enumerate() {
            words =
                product(world, product(world, words, &literal(if index == 0 { "{" } else { "," }.into()))?, choice)?;
        }
        product(world, words, &literal(end.into()))
    }
}

fn literal<'w>(text: Value) -> Words<'w> {
    vec![Vec::from_iter((!text.is_empty()).then_some(Piece::Bare(text)))]
}

/// Each of `starts` followed by each of `ends`.
fn product<'w>(world: &World, mut starts: Words<'w>, ends: &[Vec<Piece<'w>>]) -> Result<Words<'w>, Limit> {
    const COST_OF_A_PIECE: usize = 256;
    let size = |words: &[Vec<Piece>]| {
        let cost = |piece: &Piece| COST_OF_A_PIECE + if let Piece::Bare(text) = piece { text.len() } else { 0 };
        words.iter().map(|word| 1 + word.iter().map(cost).sum::<usize>()).sum::<usize>()
    };
    let append = |word: &mut Vec<Piece<'w>>, end: &[Piece<'w>]| {
        for piece in end {
            match (word.last_mut(), piece) {
                (Some(Piece::Bare(text)), Piece::Bare(more)) => text.push(more),
                _ => word.push(piece.clone()),
            }
        }
    };
    world.spend_bytes(size(ends).saturating_mul(starts.len()))?;
    if let [end] = ends {
        starts.iter_mut().for_each(|word| append(word, end));
        return Ok(starts);
    }
    world.spend_bytes(size(&starts).saturating_mul(ends.len()))?;
    let joined = |start: &Vec<Piece<'w>>, end: &Vec<Piece<'w>>| {
        let mut word = start.clone();
        append(&mut word, end);
        word
    };
    Ok(starts.iter().flat_map(|start| ends.iter().map(|end| joined(start, end))).collect())
}

fn range(text: &str) -> Option<Vec<Value>> {
    let (first, rest) = text.split_once("..")?;
    let (last, step) = rest
        .split_once("..")
        .map_or(Some((rest, 1)), |(last, step)| Some((last, step.parse::<i64>().ok()?.checked_abs()?.max(1))))?;
    if let (&[from], &[to]) = (first.as_bytes(), last.as_bytes())
        && from.is_ascii_alphabetic()
        && to.is_ascii_alphabetic()
    {
        return Some((from.min(to)..=from.max(to)).map(|letter| char::from(letter).to_string().into()).collect());
    }
    let (from, to): (i64, i64) = (first.parse().ok()?, last.parse().ok()?);
    let width = [first, last].iter().filter(|end| end.starts_with('0')).map(|end| end.len().min(20)).max().unwrap_or(0);
    Some(
        sequence(from, to, if from <= to { step } else { -step })
            .iter()
            .map(|number| if number.is_known() { format!("{:0>width$}", &**number).into() } else { number.clone() })
            .collect(),
    )
}
