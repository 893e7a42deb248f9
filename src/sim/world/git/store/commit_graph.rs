//! Git's commit-graph: a cache of each commit's parents and time, in one file or a chain of them.

use std::path::Path;

use git2::Oid;

use super::index_file::number_at;
use crate::platform::files;

const LARGEST_FILE: usize = 1 << 29;
const NO_PARENT: u32 = 0x7000_0000;
/// In place of the second parent, this marks a commit that has more than two.
const MORE_PARENTS: u32 = 0x8000_0000;

#[derive(Default)]
pub struct CommitGraph {
    /// The oldest first. A position counts through all of them.
    layers: Vec<Layer>,
    id_bytes: usize,
}

struct Layer {
    bytes: Vec<u8>,
    count: usize,
    /// Where the sorted ids start, and where the commits' data does.
    ids: usize,
    data: usize,
}

impl CommitGraph {
    /// What is missing or damaged is left out, since the commits themselves can always be read.
    pub fn load(objects: &Path, id_bytes: usize) -> Self {
        let chain =
            files::read_regular(&objects.join("info/commit-graphs/commit-graph-chain"), 1 << 16).unwrap_or_default();
        let layers = match Layer::load(&objects.join("info/commit-graph")) {
            Some(single) => vec![single],
            None => String::from_utf8_lossy(&chain)
                .lines()
                .map_while(|id| Layer::load(&objects.join(format!("info/commit-graphs/graph-{id}.graph"))))
                .collect(),
        };
        Self { layers, id_bytes }
    }

    /// A commit's time and parents. `None` for one that is not here, or that has more than two parents.
    pub fn get(&self, id: Oid) -> Option<(i64, Vec<Oid>)> {
        let record = self.layers.iter().find_map(|layer| {
            let position = layer.find(id.as_bytes())?;
            layer.bytes.get(layer.data + position * (self.id_bytes + 16) + self.id_bytes..)
        })?;
        let parents = [number_at(record, 0)?, number_at(record, 4)?].into_iter().filter(|&parent| parent != NO_PARENT);
        let parents = parents.map(|parent| if parent & MORE_PARENTS == 0 { self.id_at(parent as usize) } else { None });
        let time = (i64::from(number_at(record, 8)? & 3) << 32) | i64::from(number_at(record, 12)?);
        Some((time, parents.collect::<Option<_>>()?))
    }

    fn id_at(&self, mut position: usize) -> Option<Oid> {
        for layer in &self.layers {
            if position < layer.count {
                return Oid::from_bytes(layer.id(position, self.id_bytes)?).ok();
            }
            position -= layer.count;
        }
        None
    }
}

impl Layer {
    fn load(path: &Path) -> Option<Self> {
        let bytes = files::read_regular(path, LARGEST_FILE).ok().filter(|bytes| bytes.starts_with(b"CGPH\x01"))?;
        let (table, _) = bytes.get(8..8 + 12 * usize::from(*bytes.get(6)?))?.as_chunks::<12>();
        let start = |tag: &[u8]| number_at(table.iter().find(|row| row.starts_with(tag))?, 8).map(|at| at as usize);
        let count = number_at(&bytes, start(b"OIDF")? + 255 * 4)? as usize;
        Some(Self { count, ids: start(b"OIDL")?, data: start(b"CDAT")?, bytes })
    }

    fn id(&self, position: usize, id_bytes: usize) -> Option<&[u8]> {
        self.bytes.get(self.ids + position * id_bytes..)?.get(..id_bytes)
    }

    fn find(&self, id: &[u8]) -> Option<usize> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            match self.id(middle, id.len())?.cmp(id) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => return Some(middle),
            }
        }
        None
    }
}
