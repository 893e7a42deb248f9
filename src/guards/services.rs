//! `production` and `infrastructure`: no touching the live system, and no destroying data at any stage.

use super::context::GuardContext;
use super::instruction;
use super::spec::{Example, GuardSpec};
use crate::model::effect::{Clue, Effect, Impact, Service};
use crate::model::message::Message;
use crate::model::pattern;
use crate::model::url::Url;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::kinds::Names;
use crate::policy::{Form, Key, Policy, Shape};

pub const PRODUCTION: Guard = Guard::new("production", Action::Deny);
pub const INFRASTRUCTURE: Guard = Guard::new("infrastructure", Action::Ask);

pub static PRODUCTION_SPEC: GuardSpec = GuardSpec {
    guard: PRODUCTION,
    summary: "Changing production, or connecting to its database.",
    table: Shape::keys(&[&NAMES, &HOSTS]),
    check: check_production,
    instructions: |policy| {
        let marks = instruction::codes(&[NAMES.get(policy), HOSTS.get(policy)].concat());
        instruction::rule(policy.action(PRODUCTION), m::production_deed(marks), Some(m::production_why()))
    },
    docs: "Denies changing production or connecting to its database, and starting any program with that database's URL.
`prod`, `prd` and `production` match as whole words: `prod-eu` and `ShopProdStack` do, and `products` and `pre-prod` do not.
A deploy or an unattended apply whose only target is the live one, such as `wrangler deploy` or
`terraform apply -auto-approve`, is asked about even if nothing has such a name. Verbs that only read, dry runs and
builds pass. [Services](services.md) lists the tools, and where their targets are found.",
    examples: &[Example::denies("kubectl --context prod apply -f app.yml").safe_way("kubectl --context staging apply -f app.yml"), Example::asks("wrangler deploy").safe_way("wrangler deploy --env staging"), Example::passes("kubectl --context prod get pods")],
};

pub static INFRASTRUCTURE_SPEC: GuardSpec = GuardSpec {
    guard: INFRASTRUCTURE,
    summary: "Dropping a database, destroying cloud resources or removing a volume.",
    table: Shape::keys(&[]),
    check: check_infrastructure,
    instructions: |policy| instruction::rule(policy.action(INFRASTRUCTURE), m::infrastructure_deed(), None),
    docs: "Asks, at any stage, before a database is dropped or reset, cloud resources are destroyed, or a volume is removed.
Dropping a database that is named for tests passes. It knows the same [tools](services.md) as `production`.",
    examples: &[Example::asks("terraform destroy").safe_way("terraform plan -destroy")],
};

static NAMES: Key<Names> = Key {
    name: "production.names",
    doc: "Words that mark a context, workspace, stage, profile, host or database as production. \
          They take the place of the built-in `prod`, `prd` and `production`.",
    kind: Names::InPlaceOf(&["prod", "prd", "production"]),
};

static HOSTS: Key<Names> = Key {
    name: "production.hosts",
    doc: "Production's host names, with `*` as a wildcard.",
    kind: Names::Guarded(Form::Hosts),
};

fn check_production(context: &GuardContext) -> Vec<Finding> {
    each_service(context, |service, policy| {
        let Some(evidence) = service.clues.iter().find_map(|clue| evidence(clue, policy)) else {
            return unnamed_live_target(service, policy);
        };
        let (most, reason) = match service.impact {
            Impact::Unknown => (Action::Ask, m::has_production_settings(&service.action, evidence)),
            Impact::Connect | Impact::Unread => (Action::Deny, m::opens_production(&service.action, evidence)),
            _ => (Action::Deny, m::changes_production(&service.action, evidence)),
        };
        Some(Finding::new(PRODUCTION, policy.action(PRODUCTION).min(most), reason).instead(m::use_staging()))
    })
}

/// No name says that the target is production, so this is at most a question.
fn unnamed_live_target(service: &Service, policy: &Policy) -> Option<Finding> {
    (service.impact == Impact::Deploy && !service.clues.iter().any(Clue::is_for_trials)).then(|| {
        let action = policy.action(PRODUCTION).min(Action::Ask);
        Finding::new(PRODUCTION, action, m::changes_live_target(&service.action)).instead(m::name_a_trial_target())
    })
}

fn check_infrastructure(context: &GuardContext) -> Vec<Finding> {
    each_service(context, |service, policy| {
        let finding =
            |most: Action, reason| Finding::new(INFRASTRUCTURE, policy.action(INFRASTRUCTURE).min(most), reason);
        let database = service.clues.iter().rfind(|clue| matches!(clue, Clue::Database(_)) && !clue.is_for_tests());
        let reason = match (service.impact, database) {
            (Impact::Unread, _) => {
                return Some(finding(Action::Ask, m::sends_unread(&service.action)).instead(m::save_the_statements()));
            }
            (Impact::Destroy, Some(name)) => m::destroys_database(&service.action, name.value()),
            (Impact::Destroy, None) => m::destroys_resources(&service.action),
            _ => return None,
        };
        Some(finding(Action::Deny, reason).instead(m::show_the_plan()))
    })
}

/// Judges each use of a service, under each policy that holds where its program is started.
fn each_service(context: &GuardContext, judge: impl Fn(&Service, &Policy) -> Option<Finding>) -> Vec<Finding> {
    let (mut findings, mut folder) = (Vec::new(), None);
    for step in context.steps() {
        match &step.effect {
            Effect::Run { folder: current, .. } => folder = Some(current),
            Effect::Service(service) => {
                let policies = context.policies_over(&folder.map(|folder| folder.to_path()).unwrap_or_default());
                findings.extend(policies.iter().filter_map(|policy| judge(service, policy)));
            }
            _ => {}
        }
    }
    findings
}

/// What shows that the target is production, if this clue does.
pub fn evidence(clue: &Clue, policy: &Policy) -> Option<Message> {
    let value = clue.value();
    let is_listed = |host: &String| {
        let text = value.to_string();
        // An option's value may have a port in it.
        pattern::matches_ignoring_case(host, &text)
            || (matches!(clue, Clue::Host(_)) && pattern::matches_ignoring_case(host, Url::parse(&text).host))
    };
    let is_named = NAMES.get(policy).iter().any(|name| clue.has_name(name)) || HOSTS.get(policy).iter().any(is_listed);
    match clue {
        Clue::Production(switch) => Some(m::by_switch(switch)),
        _ if !is_named => None,
        Clue::Name { from, .. } => Some(m::by_name(from, value)),
        Clue::Operand(_) => Some(m::by_operand(value)),
        Clue::Host(_) => Some(m::by_host(value)),
        Clue::Database(_) => Some(m::by_database(value)),
    }
}

mod m {
    crate::messages! {
        changes_production(action, evidence) { en: "`{action}` would change production ({evidence}).", ja: "`{action}` は本番環境を変更します（{evidence}）。" }
        opens_production(action, evidence) {
            en: "`{action}` would connect to a production database ({evidence}).",
            ja: "`{action}` は本番環境のデータベースに接続します（{evidence}）。",
        }
        has_production_settings(action, evidence) {
            en: "`{action}` would run with production's settings and keys ({evidence}), and monban cannot see what it does with them.",
            ja: "`{action}` は本番環境の設定と鍵を使って実行されます（{evidence}）。それを使って何をするかを、monban は確認できません。",
        }
        by_switch(switch) { en: "`{switch}`", ja: "`{switch}`" }
        by_name(from, value) { en: "{from} is {value}", ja: "{from} が {value}" }
        by_host(host) { en: "the host is {host}", ja: "ホストが {host}" }
        by_operand(name) { en: "the target is {name}", ja: "対象が {name}" }
        by_database(name) { en: "the database is {name}", ja: "データベースが {name}" }
        changes_live_target(action) {
            en: "`{action}` would change the live system, since nothing names a staging or development target.",
            ja: "ステージングや開発用の対象が指定されていないため、`{action}` は稼働中の環境を変更します。",
        }
        name_a_trial_target() {
            en: "Name a staging target, or show the user a plan or dry run and let them deploy.",
            ja: "ステージング環境を指定するか、plan や dry run の結果を示して、デプロイはユーザーに任せてください。",
        }
        use_staging() {
            en: "Use a local or staging target, and leave production to the user or CI.",
            ja: "ローカルまたはステージング環境を使い、本番環境の操作はユーザーか CI に任せてください。",
        }
        destroys_resources(action) {
            en: "`{action}` would destroy data or resources that no backup of monban's can bring back.",
            ja: "`{action}` はデータやリソースを削除します。monban のバックアップでは元に戻せません。",
        }
        destroys_database(action, name) {
            en: "`{action}` would destroy data that no backup of monban's can bring back. The database is {name}.",
            ja: "`{action}` はデータを削除します。monban のバックアップでは元に戻せません。対象のデータベースは {name} です。",
        }
        sends_unread(action) {
            en: "`{action}` would run statements that monban cannot read. A dump, for one, may replace the tables that are there.",
            ja: "`{action}` は monban が読み取れない文を実行します。ダンプなどの場合、既存のテーブルが置き換えられることがあります。",
        }
        save_the_statements() {
            en: "Save the statements to a file on this machine, and give the client that file in a later call.",
            ja: "文をこのマシンのファイルに保存してから、次の呼び出しでそのファイルをクライアントに渡してください。",
        }
        show_the_plan() {
            en: "Show the user what would go, by a listing, plan or dry run.",
            ja: "一覧、plan、dry run などで、何が削除されるかをユーザーに示してください。",
        }
        production_deed(names) {
            en: "deploy to production or connect to its databases ({names})",
            ja: "本番環境（{names}）へデプロイしたり、そのデータベースに接続したりする",
        }
        production_why() { en: "Real users depend on it.", ja: "実際の利用者に影響します。" }
        infrastructure_deed() {
            en: "drop a database, or destroy cloud resources or volumes",
            ja: "データベース、クラウドのリソース、ボリュームを削除する",
        }
    }
}
