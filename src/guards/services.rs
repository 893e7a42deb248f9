//! `production` and `infrastructure`: no touching the live system, and no destroying data at any stage.

use super::GuardContext;
use crate::model::effect::{Clue, Effect, Impact};
use crate::model::message::Message;
use crate::model::pattern;
use crate::model::verdict::{Finding, Guard};
use crate::policy::Production;

pub fn check(context: &GuardContext) -> Vec<Finding> {
    let (mut findings, mut folder) = (Vec::new(), None);
    for step in context.steps() {
        let service = match &step.effect {
            Effect::Run { folder: current, .. } => {
                folder = Some(current);
                continue;
            }
            Effect::Service(service) => service,
            _ => continue,
        };
        for policy in context.policies_over(&folder.map(|folder| folder.to_path()).unwrap_or_default()) {
            if let Some(evidence) = service.clues.iter().find_map(|clue| evidence(clue, &policy.production)) {
                let reason = if service.impact == Impact::Connect {
                    m::opens_production(&service.action, evidence)
                } else {
                    m::changes_production(&service.action, evidence)
                };
                findings.push(
                    Finding::new(Guard::Production, policy.action(Guard::Production), reason).instead(m::use_staging()),
                );
            }
            if service.impact == Impact::Destroy {
                let reason = m::destroys_resources(&service.action);
                findings.push(
                    Finding::new(Guard::Infrastructure, policy.action(Guard::Infrastructure), reason)
                        .instead(m::show_the_plan()),
                );
            }
        }
    }
    findings
}

/// What shows that the target is production, if this clue does.
fn evidence(clue: &Clue, production: &Production) -> Option<Message> {
    let is_named = |text: &str| production.names.iter().any(|name| has_token(text, name));
    let is_listed = |text: &str| production.hosts.iter().any(|host| pattern::matches_ignoring_case(host, text));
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
