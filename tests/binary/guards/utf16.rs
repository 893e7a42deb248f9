//! Secret files that Windows PowerShell has saved in UTF-16.

use serde_json::json;

use crate::support::{Answer, Client, Ground, MONBAN, feed};

#[test]
fn a_filter_does_not_let_the_values_through() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let ground = Ground::dirty();
        let text = "\u{feff}OTHER_TOKEN=5d2e81c7b9a04f63\r\n";
        ground.write(".env.local", text.encode_utf16().flat_map(unit).collect::<Vec<_>>());
        let is_denied = |command: &str| {
            let event = ground.call(Client::Claude, "PowerShell", json!({"command": command})).to_string();
            Answer::of(&feed(ground.command(MONBAN).arg("hook"), event.as_bytes())).decision() == "deny"
        };
        let shows = [
            "sls ^OTHER_TOKEN .env.local",
            "gc .env.local | sls OTHER",
            "gc .env.local | ? { $_ -match 'OTHER' }",
            "gci -Force -File | sls OTHER_TOKEN",
            "if ((gc .env.local -Raw) -match 'TOKEN=(.*)') { $Matches[1] }",
        ];
        let hides = ["sls OTHER .env.local -Quiet", "(gc .env.local) -replace '=.*'"];
        let missed = shows.into_iter().filter(|command| !is_denied(command));
        let wrong: Vec<_> = missed.chain(hides.into_iter().filter(|command| is_denied(command))).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}
