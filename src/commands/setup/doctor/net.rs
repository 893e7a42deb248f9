//! Proving that the registered hooks of the safety net work, in a scratch repository under the built-in policy.

use std::fs;
use std::path::Path;

use super::runner::Runner;
use crate::clients::registration::interface::Handler;
use crate::clients::{Client, Moment, Sample};
use crate::model::diagnosis::Check;
use crate::model::message::Message;
use crate::platform::names;

const ONLY_COPY: &str = "only-copy.txt";
const SECRET: &str = "doctor-7Qm2xV9kLp4sW8zR";

/// `handlers` are those that start.
pub fn prove(client: &'static dyn Client, handlers: &[&Handler], folder: &Path) -> Option<Check> {
    let at = |moment| handlers.iter().find(|handler| handler.moment == Some(moment)).copied();
    let hooks = [at(Moment::Prompt)?, at(Moment::BeforeCall)?, at(Moment::AfterCall)?];
    let [.., after] = hooks;
    let masks = client.abilities().replaces_output;
    Some(match rehearse(client, hooks, folder, masks) {
        Ok(()) => Check::ok("net", if masks { m::saves_and_masks() } else { m::saves() }),
        Err(cause) => Check::failure("net_idle", m::net_fails(cause), after.reinstall.clone()),
    })
}

/// Plays a program that deletes an only copy and prints a secret. Nothing runs but the hooks.
fn rehearse(
    client: &'static dyn Client,
    [prompt, before, after]: [&Handler; 3],
    folder: &Path,
    masks: bool,
) -> Result<(), Message> {
    let because = |cause: std::io::Error| Message::list([cause]);
    let runner = Runner::new(client, folder, false).map_err(because)?;
    let project = names::real(runner.scratch.path()).map_err(because)?.join("project");
    git2::Repository::init(&project).map_err(|cause| Message::quoting(cause.message()))?;
    let secret_line = format!("API_TOKEN={SECRET}\n");
    for (name, content) in
        [(ONLY_COPY, "Work that exists nowhere else.\n"), (".gitignore", ".env\n"), (".env", &secret_line)]
    {
        fs::write(project.join(name), content).map_err(because)?;
    }
    let sample = Sample { folder: &project, command: "unseen-program", output: &secret_line };
    runner.ask(&prompt.launch.command, Moment::Prompt, &sample)?;
    runner.ask(&before.launch.command, Moment::BeforeCall, &sample)?;
    fs::remove_file(project.join(ONLY_COPY)).map_err(because)?;
    let answer = runner.ask(&after.launch.command, Moment::AfterCall, &sample)?.to_string();
    if !answer.contains(ONLY_COPY) {
        return Err(m::not_reported());
    }
    if masks && (answer.contains(SECRET) || !answer.contains("API_TOKEN=")) {
        return Err(m::not_masked());
    }
    Ok(())
}

mod m {
    crate::messages! {
        saves() {
            en: "The safety net saved a test file, and reported its loss.",
            ja: "セーフティネットは、テスト用のファイルを保存し、その消失を報告しました。",
        }
        saves_and_masks() {
            en: "The safety net saved a test file, reported its loss, and masked a test secret.",
            ja: "セーフティネットは、テスト用のファイルを保存してその消失を報告し、テスト用の秘密をマスクしました。",
        }
        net_fails(cause) { en: "The safety net does not work: {cause}.", ja: "セーフティネットが動作していません: {cause}。" }
        not_reported() { en: "the loss of a test file was not reported", ja: "テスト用のファイルの消失が報告されませんでした" }
        not_masked() { en: "a test secret was not masked", ja: "テスト用の秘密がマスクされませんでした" }
    }
}
