//! The text in a pipe or in a file that the call wrote. It is worked out only when something needs it.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::disk::World;
use crate::model::limits::{self, Limit};
use crate::model::marks::Marks;
use crate::model::value::Value;
use crate::platform::files;

/// What keeping a piece of text apart counts for, in bytes.
const COST_OF_A_PIECE: usize = 128;

#[derive(Clone, Default, PartialEq)]
pub struct Stream {
    pieces: rpds::Vector<Piece>,
    /// The pieces that are files on disk, so that asking for those does not go through a long text.
    files: rpds::List<Piece>,
    /// How many deferred streams this one is built on, which bounds the recursion of reading it.
    depth: usize,
    marks: Marks,
    /// Where the call downloaded the text from that this was made of.
    download: Option<Rc<String>>,
}

#[derive(Clone)]
enum Piece {
    Text(Rc<Value>),
    /// All of a file, as the disk has it now.
    Disk(Rc<Path>),
    Deferred(Rc<Deferred>),
    /// These files on disk, in a form that cannot be read here.
    Packed(Rc<BTreeSet<PathBuf>>),
}

type Produce = dyn Fn(&World) -> Result<Value, Limit>;

struct Deferred {
    produce: Box<Produce>,
    result: OnceCell<Result<Value, Limit>>,
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Disk(a), Self::Disk(b)) => a == b,
            (Self::Deferred(a), Self::Deferred(b)) => Rc::ptr_eq(a, b),
            (Self::Packed(a), Self::Packed(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl From<Value> for Stream {
    fn from(text: Value) -> Self {
        Self { download: text.download().cloned(), ..Self::of(Piece::Text(Rc::new(text)), 0) }
    }
}

impl Stream {
    fn of(piece: Piece, depth: usize) -> Self {
        let files = matches!(piece, Piece::Disk(_) | Piece::Packed(_)).then(|| piece.clone()).into_iter().collect();
        let marks = if let Piece::Text(text) = &piece { text.marks() } else { Marks::default() };
        Self { pieces: rpds::Vector::new().push_back(piece), files, depth, marks, download: None }
    }

    pub fn marks(&self) -> Marks {
        self.marks
    }

    pub fn mark(&mut self, marks: Marks) {
        self.marks |= marks;
    }

    /// The output of a program that is not worked out.
    pub fn unknown(program: &str) -> Self {
        Value::unknown(&format!("$({program} …)")).into()
    }

    pub fn download(&self) -> Option<&Rc<String>> {
        self.download.as_ref()
    }

    /// The same stream, whose unknown parts were made of what was downloaded from `source`.
    pub fn downloaded_from(self, source: Option<&Rc<String>>) -> Self {
        Self { download: self.download.or_else(|| source.cloned()), ..self }
    }

    pub(super) fn on_disk(path: PathBuf) -> Self {
        Self::of(Piece::Disk(path.into()), 0)
    }

    pub fn archive_of(originals: BTreeSet<PathBuf>) -> Self {
        Self::of(Piece::Packed(Rc::new(originals)), 0)
    }

    /// Output that costs something to work out, such as a listing.
    pub fn deferred(produce: impl Fn(&World) -> Result<Value, Limit> + 'static) -> Self {
        Self::of(Piece::Deferred(Rc::new(Deferred { produce: Box::new(produce), result: OnceCell::new() })), 1)
    }

    /// This stream through a filter, which gives `None` where it cannot tell the result.
    pub fn filtered(&self, program: &str, filter: impl Fn(&Value) -> Option<Value> + 'static) -> Self {
        if self.depth >= limits::NESTING {
            return Self::unknown(program);
        }
        let (input, spelling) = (self.clone(), format!("$({program} …)"));
        let produce = move |world: &World| {
            let text = input.read(world)?;
            // A filter works line by line, and a line costs far more than its bytes.
            world.spend_bytes(text.bytes().filter(|&byte| byte == b'\n').count().saturating_mul(COST_OF_A_PIECE))?;
            Ok(filter(&text).unwrap_or_else(|| Value::unknown(&spelling)))
        };
        Self { depth: self.depth + 1, marks: self.marks, download: self.download.clone(), ..Self::deferred(produce) }
    }

    pub fn append(&mut self, world: &World, other: &Self) -> Result<(), Limit> {
        self.marks |= other.marks;
        if self.pieces.is_empty() {
            *self = Self { marks: self.marks, ..other.clone() };
            return Ok(());
        }
        world.spend_bytes(other.pieces.len() * COST_OF_A_PIECE)?;
        self.pieces.extend(other.pieces.iter().cloned());
        // A file that is forgotten does not count as copied, which errs towards asking.
        const REMEMBERED_FILES: usize = 1000;
        let room = REMEMBERED_FILES.saturating_sub(self.files.len());
        other.files.iter().take(room).for_each(|file| self.files.push_front_mut(file.clone()));
        self.depth = self.depth.max(other.depth);
        self.download = self.download.take().or_else(|| other.download.clone());
        Ok(())
    }

    /// Whether this holds the very output that [`Self::deferred`] made `other` for.
    pub fn contains(&self, other: &Self) -> bool {
        const FEW: usize = 16;
        other.pieces.first().is_some_and(|wanted| self.pieces.iter().take(FEW).any(|piece| piece == wanted))
    }

    /// Whether both are surely the same, without comparing much.
    pub fn is(&self, other: &Self) -> bool {
        const FEW: usize = 16;
        self.pieces.len() <= FEW && self == other
    }

    pub fn read(&self, world: &World) -> Result<Value, Limit> {
        let mut text = Value::default();
        for piece in &self.pieces {
            let from_disk;
            let part = match piece {
                Piece::Text(part) => part,
                Piece::Deferred(later) => {
                    later.result.get_or_init(|| (later.produce)(world)).as_ref().map_err(|&limit| limit)?
                }
                Piece::Packed(_) => &Value::unknown("$(tar …)"),
                Piece::Disk(path) => {
                    from_disk = read_file(world, path)?;
                    &from_disk
                }
            };
            world.spend_bytes(part.len())?;
            text.push(part);
        }
        Ok(text.marked(self.marks).downloaded_from(self.download()))
    }

    /// All of the text, if it is cheap to get and none of it is an estimate, as a listing is.
    pub fn short_and_certain(&self, world: &World) -> Option<Value> {
        const MOST_BYTES: u64 = 1 << 16;
        const MOST_PIECES: usize = 64;
        let is_at_hand = |piece: &Piece| match piece {
            Piece::Text(text) => text.len() as u64 <= MOST_BYTES,
            Piece::Disk(path) => path.metadata().is_ok_and(|file| (1..=MOST_BYTES).contains(&file.len())),
            Piece::Deferred(_) | Piece::Packed(_) => false,
        };
        let is_cheap = (1..=MOST_PIECES).contains(&self.pieces.len()) && self.pieces.iter().all(is_at_hand);
        if !is_cheap {
            return None;
        }
        self.read(world).ok().filter(|text| text.exact().is_some() && !text.is_estimate())
    }

    /// Whether the call itself spells out all of the text, so that the state of the disk has no part in it.
    pub fn is_spelled_out(&self) -> bool {
        const MOST_PIECES: usize = 1000;
        self.pieces.len() <= MOST_PIECES && self.pieces.iter().all(|piece| matches!(piece, Piece::Text(_)))
    }

    /// The part of the stream that the call itself spells out.
    pub fn spelled_out(&self, world: &World) -> Option<Value> {
        let mut text = Value::default();
        for piece in &self.pieces {
            if let Piece::Text(part) = piece {
                world.spend_bytes(part.len()).ok()?;
                text.push(part);
            }
        }
        Some(text).filter(|text| !text.is_empty())
    }

    /// The files on disk whose whole content is in this stream.
    pub(super) fn originals(&self) -> impl Iterator<Item = &Path> {
        self.originals_since(None)
    }

    /// Those that were appended to `earlier`, or all if this is no continuation of it.
    pub(super) fn originals_since(&self, earlier: Option<&Self>) -> impl Iterator<Item = &Path> + use<'_> {
        let added = earlier.and_then(|earlier| {
            let added = self.files.len().checked_sub(earlier.files.len())?;
            std::ptr::eq(self.files.iter().nth(added)?, earlier.files.first()?).then_some(added)
        });
        self.files.iter().take(added.unwrap_or(usize::MAX)).flat_map(|piece| {
            let (one, many) = match piece {
                Piece::Disk(path) => (Some(&**path), None),
                Piece::Packed(paths) => (None, Some(paths.iter().map(PathBuf::as_path))),
                _ => (None, None),
            };
            one.into_iter().chain(many.into_iter().flatten())
        })
    }

    pub(super) fn holds(&self, original: &Path) -> bool {
        self.files.iter().any(|piece| {
            matches!(piece, Piece::Disk(path) if path.as_os_str() == original.as_os_str())
                || matches!(piece, Piece::Packed(paths) if paths.contains(original))
        })
    }
}

fn read_file(world: &World, path: &Path) -> Result<Value, Limit> {
    world.files_read.borrow_mut().insert(path.to_owned());
    match files::read_regular(path, limits::FILE_BYTES) {
        Ok(_) if world.conceals_as_empty && world.concealed.contains(path) => Ok(Value::default()),
        Ok(_) if world.concealed.contains(path) => Ok(Value::unknown(&format!("$(cat {})", path.display()))),
        Ok(bytes) => Ok(Value::from_bytes(&bytes)),
        Err(error) if error.kind() == std::io::ErrorKind::FileTooLarge => Err(Limit::FileBytes),
        Err(_) => Ok(Value::unknown(&format!("$(cat {})", path.display()))),
    }
}
