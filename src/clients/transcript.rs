//! Finds the tool calls in a client's transcript, line by line, so that its size does not matter.

use std::io::{self, BufRead, Read};

use super::client::PastCall;
use super::list::ALL;
use super::protocol::json::Fields;
use crate::model::limits;

/// Gives `found` each call once, and says how many lines could not be read.
pub fn read(mut input: impl BufRead, mut found: impl FnMut(PastCall)) -> io::Result<usize> {
    let (mut line, mut skipped, mut is_first) = (Vec::new(), 0, true);
    let mut readers: Vec<_> = ALL.iter().filter_map(|client| client.transcript_reader()).collect();
    while input.by_ref().take(limits::EVENT_BYTES as u64).read_until(b'\n', &mut line)? > 0 {
        if line.len() == limits::EVENT_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        // An exported session is one object over many lines.
        if std::mem::take(&mut is_first) && trimmed(&String::from_utf8_lossy(&line)) == "{" {
            input.by_ref().take(limits::EVENT_BYTES as u64).read_to_end(&mut line)?;
        }
        let text = String::from_utf8_lossy(&line);
        let text = trimmed(&text);
        match Fields::of(text) {
            Ok(fields) => readers.iter_mut().flat_map(|reader| reader.calls(&fields)).for_each(&mut found),
            Err(_) => skipped += usize::from(!text.is_empty()),
        }
        line.clear();
    }
    Ok(skipped)
}

fn trimmed(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}
