//! The children of a tree object, read in place, since a large tree mostly has nothing new in it.

use std::cmp::Ordering;

use git2::Oid;

use super::entry::FOLDER_MODE;

#[derive(Clone, Copy)]
pub struct Child<'a> {
    pub name: &'a [u8],
    octal_mode: &'a [u8],
    id: &'a [u8],
}

impl Child<'_> {
    pub fn id(&self) -> Option<Oid> {
        Oid::from_bytes(self.id).ok()
    }

    pub fn mode(&self) -> u32 {
        self.octal_mode.iter().fold(0, |mode, digit| (mode << 3) | u32::from(digit & 7))
    }

    /// Git sorts a folder as if its name ended in `/`.
    fn order(&self, other: &Self) -> Ordering {
        let key = |child: &Self| child.name.iter().copied().chain((child.mode() == FOLDER_MODE).then_some(b'/'));
        if self.name == other.name && self.octal_mode == other.octal_mode {
            Ordering::Equal
        } else {
            key(self).cmp(key(other))
        }
    }
}

pub fn children(mut tree: &[u8], id_bytes: usize) -> impl Iterator<Item = Child<'_>> {
    std::iter::from_fn(move || {
        let label = tree.split_off(..memchr::memchr(0, tree)?)?;
        let (octal_mode, name) = label.split_at(label.iter().position(|&byte| byte == b' ')?);
        Some(Child { name: name.get(1..)?, octal_mode, id: tree.split_off(..=id_bytes)?.get(1..)? })
    })
}

/// The children that only one tree has, or whose content differs. A file and a folder of one name are not paired.
pub fn unlike<'a>(old: &'a [u8], new: &'a [u8], id_bytes: usize) -> Vec<(Option<Child<'a>>, Option<Child<'a>>)> {
    let (mut old, mut new) = (children(old, id_bytes).peekable(), children(new, id_bytes).peekable());
    let mut found = Vec::new();
    loop {
        let order = match (old.peek(), new.peek()) {
            (Some(old), Some(new)) => old.order(new),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => return found,
        };
        let pair = (old.next_if(|_| order.is_le()), new.next_if(|_| order.is_ge()));
        if pair.0.map(|child| child.id) != pair.1.map(|child| child.id) {
            found.push(pair);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn children_are_paired_in_gits_order() {
        let old = b"100644 a\x001100644 a.b\x002100644 c\x003100644 d\x004";
        let new = b"100644 a.b\x00240000 a\x005100755 c\x003100644 d\x006";
        let shown = |child: Option<Child>| child.map_or('-', |child| char::from(child.id[0]));
        let pairs: Vec<_> = unlike(old, new, 1).into_iter().map(|(old, new)| (shown(old), shown(new))).collect();
        assert_eq!(pairs, [('1', '-'), ('-', '5'), ('4', '6')]);
    }
}
