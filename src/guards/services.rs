//! `production` and `infrastructure`: no touching the live system, and no destroying data at any stage.

use super::context::GuardContext;
use super::instruction;
use super::spec::{Example, GuardSpec};
use crate::model::effect::{Clue, Effect, Impact, Service};
use crate::model::message::Message;
use crate::model::pattern;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::kinds::Names;
use crate::policy::{Key, Policy, Shape};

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
    docs: "Denies changing production or connecting to its database.

| Kind | Programs |
|---|---|
| Clusters and clouds | kubectl, helm, terraform, tofu, terragrunt, pulumi, aws, cdk, sam, gcloud, gsutil, az, docker, podman |
| Hosting | vercel, netlify, fly, wrangler, firebase, serverless, heroku, supabase |
| Databases | psql, mysql, mongosh, redis-cli, sqlite3, their dump and restore tools |
| Frameworks | prisma, rails, django, alembic, artisan |

They are seen through `npx`, `pnpm exec`, `uv run`, `bundle exec`, `python -m`, `docker exec`, `kubectl exec` and `ssh`.
The target comes from flags, URLs, variables, the kube context, the terraform workspace or folder, and the tool's own
settings. `prod` and `production` match as whole tokens: `prod-eu` does; `products` and `pre-prod` do not.
A file such as `values-prod.yaml` or `overlays/production` counts too, unless the context or namespace is plainly for
trials (`dev`, `staging`, `kind`, `minikube`). Read-only subcommands, dry runs and builds pass.",
    examples: &[Example::denies("kubectl --context prod apply -f app.yml").safe_way("kubectl --context staging apply -f app.yml"), Example::passes("kubectl --context prod get pods")],
};

pub static INFRASTRUCTURE_SPEC: GuardSpec = GuardSpec {
    guard: INFRASTRUCTURE,
    summary: "Dropping a database, destroying cloud resources or removing a volume.",
    table: Shape::keys(&[]),
    check: check_infrastructure,
    instructions: |policy| instruction::rule(policy.action(INFRASTRUCTURE), m::infrastructure_deed(), None),
    docs: "Asks, at any stage, before a database is dropped or reset, cloud resources are destroyed, or a volume is removed.
It knows the same programs as `production`.",
    examples: &[Example::asks("terraform destroy").safe_way("terraform plan -destroy")],
};

static NAMES: Key<Names> = Key {
    name: "production.names",
    doc: "Words that mark a context, workspace, stage, profile, host or database as production. \
          They take the place of the built-in `prod` and `production`.",
    kind: Names::InPlaceOf(&["prod", "production"]),
};

static HOSTS: Key<Names> =
    Key { name: "production.hosts", doc: "Production's host names, with `*` as a wildcard.", kind: Names::Guarded };

fn check_production(context: &GuardContext) -> Vec<Finding> {
    each_service(context, |service, policy| {
        let evidence = service.clues.iter().find_map(|clue| evidence(clue, policy))?;
        let reason = if service.impact == Impact::Connect {
            m::opens_production(&service.action, evidence)
        } else {
            m::changes_production(&service.action, evidence)
        };
        Some(Finding::new(PRODUCTION, policy.action(PRODUCTION), reason).instead(m::use_staging()))
    })
}

fn check_infrastructure(context: &GuardContext) -> Vec<Finding> {
    each_service(context, |service, policy| {
        (service.impact == Impact::Destroy).then(|| {
            Finding::new(INFRASTRUCTURE, policy.action(INFRASTRUCTURE), m::destroys_resources(&service.action))
                .instead(m::show_the_plan())
        })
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
fn evidence(clue: &Clue, policy: &Policy) -> Option<Message> {
    let (names, hosts) = (NAMES.get(policy), HOSTS.get(policy));
    let is_named = |text: &str| names.iter().any(|name| has_token(text, name));
    let is_listed = |text: &str| hosts.iter().any(|host| pattern::matches_ignoring_case(host, text));
    match clue {
        Clue::Production(switch) => Some(m::by_switch(switch)),
        // An unknown value is shown as it was spelled, and `$PROD_URL` says enough.
        Clue::Name { value, from } => Some(value.to_string())
            .filter(|value| is_named(value) || is_listed(value))
            .map(|value| m::by_name(from, value)),
        Clue::Host(host) => Some(host.to_string()).filter(|host| is_named(host) || is_listed(host)).map(m::by_host),
    }
}

/// Whether `name` stands in `text` as whole tokens, and is not denied by the token before it.
fn has_token(text: &str, name: &str) -> bool {
    let tokens = |text: &str| -> Vec<String> {
        text.split(|c: char| !c.is_alphanumeric() && c != '*')
            .filter(|token| !token.is_empty())
            .map(str::to_lowercase)
            .collect()
    };
    let (text, name) = (tokens(text), tokens(name));
    // A number only tells one from the next: `prod1`, `prod02`.
    let fits = |(wanted, token): (&String, &String)| {
        pattern::matches(wanted, token) || wanted == token.trim_end_matches(|c: char| c.is_ascii_digit())
    };
    let is_denied = |at: usize| {
        at.checked_sub(1)
            .and_then(|before| text.get(before))
            .is_some_and(|token| matches!(&**token, "non" | "pre" | "not" | "no"))
    };
    !name.is_empty()
        && text.windows(name.len()).enumerate().any(|(at, window)| name.iter().zip(window).all(fits) && !is_denied(at))
}

mod m {
    crate::messages! {
        changes_production(action, evidence) { en: "`{action}` would change production ({evidence}).", ja: "`{action}` は本番環境を変更します（{evidence}）。" }
        opens_production(action, evidence) {
            en: "`{action}` would connect to a production database ({evidence}).",
            ja: "`{action}` は本番環境のデータベースに接続します（{evidence}）。",
        }
        by_switch(switch) { en: "`{switch}`", ja: "`{switch}`" }
        by_name(from, value) { en: "{from} is {value}", ja: "{from} が {value}" }
        by_host(host) { en: "the host is {host}", ja: "ホストが {host}" }
        use_staging() {
            en: "Use a local or staging target, and leave production to the user or CI.",
            ja: "ローカルまたはステージング環境を使い、本番環境の操作はユーザーか CI に任せてください。",
        }
        destroys_resources(action) {
            en: "`{action}` would destroy data or resources that no backup of monban's can bring back.",
            ja: "`{action}` はデータやリソースを削除します。monban のバックアップでは元に戻せません。",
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_as_whole_tokens() {
        for text in ["prod", "prod-eu", "db.PROD.example.com", "shop_prod", "prod2", "arn:aws:eks:x:1:cluster/prod"] {
            assert!(has_token(text, "prod"), "{text}");
        }
        for text in ["products", "non-prod", "pre-prod", "preprod", "reproduce", ""] {
            assert!(!has_token(text, "prod"), "{text}");
        }
        assert!(has_token("gke_live-eu_1", "live-eu") && !has_token("live-us", "live-eu"));
    }
}
