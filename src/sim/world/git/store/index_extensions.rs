//! What follows the entries of an index: the link to a shared index, and the caches of trees and of untracked files.

use std::collections::BTreeMap;

use git2::Oid;

use super::index_file::number_at;

/// For each folder whose entries have not changed since a tree was made of them, that tree. The top is "",
/// and the other names end in `/`.
pub type CachedTrees = BTreeMap<Vec<u8>, Oid>;

#[derive(Default)]
pub struct Extensions<'a> {
    link: Option<&'a [u8]>,
    trees: &'a [u8],
    pub untracked: &'a [u8],
}

/// How a split index differs from the shared one. Positions are those of the shared index's entries.
pub struct Link {
    pub shared: Oid,
    pub deleted: Vec<usize>,
    /// The split index's first entries take these places, in order.
    pub replaced: Vec<usize>,
}

impl<'a> Extensions<'a> {
    /// `None` if they are damaged, or if one that a reader must understand is unknown.
    pub fn parse(mut bytes: &'a [u8]) -> Option<Self> {
        let mut found = Self::default();
        while let Some((tag, rest)) = bytes.split_first_chunk::<4>() {
            let (data, later) = rest.get(4..)?.split_at_checked(number_at(rest, 0)? as usize)?;
            match tag {
                b"link" => found.link = Some(data),
                b"TREE" => found.trees = data,
                b"UNTR" => found.untracked = data,
                // `sdir` only says that entries may be folders. A capital letter marks an optional extension.
                b"sdir" | [b'A'..=b'Z', ..] => {}
                _ => return None,
            }
            bytes = later;
        }
        Some(found)
    }

    pub fn is_split(&self) -> bool {
        self.link.is_some_and(|link| link.iter().take(20).any(|&byte| byte != 0))
    }

    /// `most` bounds the positions, so that a damaged bitmap cannot fill the memory.
    pub fn link(&self, id_bytes: usize, most: usize) -> Option<Link> {
        let (id, mut bitmaps) = self.link?.split_at_checked(id_bytes)?;
        let shared = Oid::from_bytes(id).ok()?;
        if bitmaps.is_empty() {
            return Some(Link { shared, deleted: Vec::new(), replaced: Vec::new() });
        }
        Some(Link { shared, deleted: set_bits(&mut bitmaps, most)?, replaced: set_bits(&mut bitmaps, most)? })
    }

    /// A damaged cache gives what was read before the damage.
    pub fn cached_trees(&self, id_bytes: usize) -> CachedTrees {
        let (mut trees, mut rest) = (CachedTrees::new(), self.trees);
        // The folders being read: each one's name, and how many of its subfolders are still to come.
        let mut open: Vec<(Vec<u8>, usize)> = Vec::new();
        while let Some((name, id, subfolders)) = cached_tree(&mut rest, id_bytes) {
            while open.pop_if(|(_, left)| *left == 0).is_some() {}
            let folder = open.last_mut().map_or_else(Vec::new, |(parent, left)| {
                *left -= 1;
                [parent, name, b"/"].concat()
            });
            if folder.len() > 1 << 12 {
                break;
            }
            trees.extend(id.map(|id| (folder.clone(), id)));
            open.push((folder, subfolders));
        }
        trees
    }
}

fn cached_tree<'a>(bytes: &mut &'a [u8], id_bytes: usize) -> Option<(&'a [u8], Option<Oid>, usize)> {
    let mut until = |end: u8| {
        let part = bytes.split_off(..memchr::memchr(end, bytes)?)?;
        bytes.split_off_first().map(|_| part)
    };
    let (name, entries, subfolders) = (until(0)?, until(b' ')?, until(b'\n')?);
    let id = if entries.starts_with(b"-") { None } else { Oid::from_bytes(bytes.split_off(..id_bytes)?).ok() };
    Some((name, id, str::from_utf8(subfolders).ok()?.parse().ok()?))
}

/// Takes one EWAH bitmap from the front of `bytes`. Each marker word gives a run of equal words, and how many
/// plain words follow it.
pub fn set_bits(bytes: &mut &[u8], most: usize) -> Option<Vec<usize>> {
    let size = (number_at(bytes, 4)? as usize).checked_mul(8)?;
    let (words, _) = bytes.split_off(..size.checked_add(12)?)?.get(8..8 + size)?.as_chunks::<8>();
    let mut words = words.iter().map(|word| u64::from_be_bytes(*word));
    let (mut set, mut position) = (Vec::new(), 0_usize);
    while let Some(marker) = words.next() {
        let end = position.checked_add(((marker >> 1) as u32 as usize).checked_mul(64)?)?;
        if end > most {
            return None;
        } else if marker & 1 == 1 {
            set.extend(position..end);
        }
        position = end;
        for word in words.by_ref().take((marker >> 33) as usize) {
            set.extend((0..64).filter(|bit| (word >> bit) & 1 == 1).map(|bit| position + bit));
            position += 64;
        }
    }
    Some(set)
}
