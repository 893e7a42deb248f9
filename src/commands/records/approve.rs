//! `monban approve`: a person lets a stopped call through, once or from now on.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, anyhow, bail};

use super::exceptions;
use super::here::{Here, age, brief};
use crate::commands::help;
use crate::commands::records::shared_messages as shared;
use crate::commands::terminal::{self, BOLD, DIM};
use crate::model::message::Message;
use crate::platform::places;
use crate::state::approvals::{Request, VALID_FOR};
use crate::state::stops::Stop;

pub fn examples() -> String {
    help::examples(&[
        ("monban approve", "list the calls that wait", "承認待ちを一覧する"),
        ("monban approve kdhmxa", "look at one, and let it run once", "内容を確認して、一度だけ承認する"),
        (
            "monban approve kdhmxa --always",
            "allow just that in this project from now on",
            "このプロジェクトで今後も許可する",
        ),
    ])
}

#[derive(clap::Args)]
pub struct Options {
    #[arg(help = help::text(
        "The code from the reason that the agent was given",
        "エージェントに示された理由にあるコード"
    ))]
    code: Option<String>,
    #[arg(help = help::text(
        "Write the narrowest exception into your own policy file. With no code, it is for the last stop here",
        "最小限の例外を自分のポリシーファイルに追加します。コードを省くと、最後に止めた呼び出しが対象です"
    ))]
    #[arg(long)]
    always: bool,
    #[arg(help = help::text("Do not ask, for scripts", "確認を省きます（スクリプト用）"))]
    #[arg(long, short)]
    yes: bool,
}

pub fn run(options: &Options, here: &Here) -> anyhow::Result<ExitCode> {
    terminal::refuse_agents("approve", here.language)?;
    let code = options.code.as_deref().map(str::to_lowercase);
    let is_approved = match code {
        _ if options.always => approve_always(code.as_deref(), options, here)?,
        Some(code) => approve_once(&code, options, here)?,
        None => return Ok(list(here).map(|()| ExitCode::SUCCESS)?),
    };
    if !is_approved {
        writeln!(terminal::stdout(), "{}", here.say(m::not_approved()))?;
    }
    Ok(ExitCode::from(u8::from(!is_approved)))
}

fn origin(request: &Request, here: &Here) -> String {
    here.say(m::asked_by(request.agent.describe(), here.world.shown(&request.folder), age(request.time)))
}

fn list(here: &Here) -> io::Result<()> {
    let (waiting, mut out) = (here.store.approvals().waiting(), terminal::stdout());
    for request in &waiting {
        let state = request.granted.map(|_| format!(" ({})", here.say(shared::approved()))).unwrap_or_default();
        let (code, call) = (&request.code, brief(&request.call));
        writeln!(out, "{BOLD}{code}{BOLD:#}{state}  {call}\n        {DIM}{}{DIM:#}", origin(request, here))?;
    }
    if waiting.is_empty() {
        writeln!(out, "{}", here.say(m::nothing_waits()))?;
    }
    Ok(())
}

fn approve_once(code: &str, options: &Options, here: &Here) -> anyhow::Result<bool> {
    let (approvals, mut out) = (here.store.approvals(), terminal::stdout());
    let unknown = || here.say(m::no_such_code(code));
    let request = approvals.waiting().into_iter().find(|request| request.code == code).with_context(unknown)?;
    writeln!(out, "{DIM}{}{DIM:#}\n", origin(&request, here))?;
    match here.store.stops().with_code(code) {
        Some(stop) => show(&mut out, &stop, here)?,
        // An older monban stopped this call, and kept only the start of it.
        None if request.is_cut_short() => bail!("{}", here.say(m::cut_short())),
        None => {
            let [call, reason] = [&format!("{}: {}", request.tool, request.call), &request.reason]
                .map(|text| here.say(Message::quoting(text)));
            writeln!(out, "{BOLD}{call}{BOLD:#}\n\n{reason}\n")?;
        }
    }
    if !options.yes && !terminal::confirm(&m::let_it_run(), here.language)? {
        return Ok(false);
    }
    approvals.grant(code)?.then_some(()).with_context(unknown)?;
    writeln!(out, "{}", here.say(m::granted(VALID_FOR.as_mins())))?;
    Ok(true)
}

fn approve_always(code: Option<&str>, options: &Options, here: &Here) -> anyhow::Result<bool> {
    let (stops, mut out) = (here.store.stops(), terminal::stdout());
    let stop = match code {
        Some(code) => stops.with_code(code).with_context(|| here.say(m::no_such_code(code)))?,
        None => stops.latest(|stop| here.is_in(&stop.project)).with_context(|| here.say(m::nothing_stopped()))?,
    };
    let file = places::user_policy().with_context(|| here.say(m::no_user_file()))?;
    let entries = exceptions::as_toml(&stop).map_err(|cause| anyhow!(here.say(cause)))?;
    show(&mut out, &stop, here)?;
    let shown_file = here.world.shown(&file);
    writeln!(
        out,
        "{}\n\n{BOLD}{}{BOLD:#}\n",
        here.say(m::will_add(&shown_file)),
        here.say(Message::quoting(&entries))
    )?;
    if !options.yes && !terminal::confirm(&m::add_it(), here.language)? {
        return Ok(false);
    }
    exceptions::append(&stop, &file).map_err(|cause| anyhow!(here.say(cause)))?;
    if let Some(code) = &stop.code {
        here.store.approvals().withdraw(code)?;
    }
    writeln!(out, "{}", here.say(m::added(&shown_file)))?;
    Ok(true)
}

/// The whole call, and every objection to it.
fn show(out: &mut impl Write, stop: &Stop, here: &Here) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}\n", here.say(Message::quoting(&format!("{}: {}", stop.tool, stop.call))))?;
    if !stop.outline.is_empty() {
        writeln!(out, "{}\n{}\n", here.say(m::outline()), here.say(Message::lines(&stop.outline)))?;
    }
    for objection in &stop.objections {
        for reason in &objection.reasons {
            writeln!(out, "{}", here.say(Message::quoting(&format!("[{}] {reason}", objection.guard))))?;
        }
    }
    writeln!(out)
}

mod m {
    crate::messages! {
        nothing_waits() { en: "No call is waiting for approval.", ja: "承認を待っている呼び出しはありません。" }
        no_such_code(code) {
            en: "no call is waiting under the code {code}; `monban approve` lists those that are",
            ja: "コード {code} で承認を待っている呼び出しはありません。`monban approve` で一覧を確認できます",
        }
        asked_by(agent, folder, age) { en: "{agent}, in {folder}, {age}", ja: "{agent}、{folder}、{age}" }
        let_it_run() { en: "Let this call run once?", ja: "この呼び出しを一度だけ承認しますか？" }
        not_approved() { en: "Nothing was approved.", ja: "承認しませんでした。" }
        granted(minutes) {
            en: "Approved. The same call in the same folder passes once within {minutes} minutes; tell the agent to repeat it.",
            ja: "承認しました。{minutes} 分以内に同じフォルダーで同じ呼び出しを行うと、一度だけ実行されます。エージェントに再実行を指示してください。",
        }
        nothing_stopped() { en: "no call has been stopped in this project lately", ja: "このプロジェクトで最近止められた呼び出しはありません" }
        no_user_file() {
            en: "there is no place for your policy file, because neither XDG_CONFIG_HOME nor HOME is set",
            ja: "XDG_CONFIG_HOME も HOME も設定されていないため、ポリシーファイルの置き場所がありません",
        }
        cut_short() {
            en: "only the start of this call was kept, so it cannot be shown in full; have the agent repeat it",
            ja: "この呼び出しは冒頭しか記録されておらず、全体を表示できません。エージェントにもう一度実行させてください",
        }
        outline() { en: "The call is long. These are all its commands and changes:", ja: "長い呼び出しです。含まれるコマンドと変更は次のとおりです:" }
        will_add(file) { en: "This will be added to {file}:", ja: "{file} に次の設定を追加します:" }
        add_it() { en: "Allow this from now on?", ja: "今後もこの操作を許可しますか？" }
        added(file) {
            en: "Added to {file}. Tell the agent to repeat the call. To take it back, delete that entry.",
            ja: "{file} に追加しました。エージェントに再実行を指示してください。取り消すには、この項目を削除します。",
        }
    }
}
