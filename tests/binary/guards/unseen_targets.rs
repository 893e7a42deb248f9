//! Services whose secrets, statements or targets reach a command by a detour.

use crate::support::Ground;

#[test]
fn secrets_that_a_tool_supplies_are_not_printed() {
    let ground = Ground::new();
    ground.expect(
        "deny secret_store",
        &[
            "doppler run -- printenv",
            "doppler run -c prd -- printenv DATABASE_URL",
            "doppler run -- sh -c 'echo $STRIPE_SECRET_KEY'",
            "doppler run -- sh -c 'echo \"key: ${API_TOKEN}\"'",
            "aws-vault exec dev -- env | grep AWS",
            "op run --no-masking -- printenv",
            "infisical run -- printenv",
            "chamber exec shop -- env",
            "railway run printenv",
            "heroku run printenv -a shop",
            "kubectl exec web -- env",
            "kubectl exec web -- printenv DB_PASSWORD",
            "fly ssh console -C env",
            "ssh lab docker exec web env",
            "ssh lab 'cd /srv/app && docker compose config'",
        ],
    );
    ground.expect(
        "allow",
        &[
            "doppler run -- printenv NODE_ENV",
            "doppler run -- printenv API_TOKEN | sha256sum",
            "doppler run -- sh -c 'echo $PORT ${#API_TOKEN}'",
            "doppler run -- sh -c 'echo ${API_TOKEN:+set}'",
            "doppler run -- sh -c 'echo $API_TOKEN | docker login --password-stdin'",
            "doppler run -- env A=b node a.js",
            "op run -- printenv",
            "kubectl -n prod exec web -- printenv RAILS_ENV",
            "ssh lab docker compose config --services",
        ],
    );
    assert!(ground.bash("kubectl exec web -- env").reason().contains("printenv NAME"));
    assert!(ground.bash("terraform output -json").reason().contains("terraform output -raw NAME"));
}

#[test]
fn an_unknown_program_does_not_get_the_settings_of_production_unasked() {
    let ground = Ground::new();
    ground.expect(
        "ask production",
        &[
            "doppler run -c prd -- node m.js",
            "doppler run -c prd -- npm run migrate",
            "doppler run -c prd --command 'npm run build && node m.js'",
            "railway run -e production python scripts/wipe.py",
            "vercel env run -e production -- node m.js",
            "aws-vault exec prod -- python wipe.py",
        ],
    );
    ground.expect(
        "deny production",
        &[
            "DATABASE_URL=$PROD_DATABASE_URL npx tsx scripts/seed.ts",
            "DATABASE_URL=$(heroku config:get DATABASE_URL -a shop-prod) node m.js",
        ],
    );
    ground.expect(
        "allow",
        &[
            "doppler run -c dev -- node m.js",
            "DATABASE_URL=$TEST_DATABASE_URL node m.js",
            "DATABASE_URL=$(heroku config:get DATABASE_URL -a shop-staging) node m.js",
        ],
    );
}

#[test]
fn statements_are_followed_through_filters_or_asked_about() {
    let ground = Ground::new();
    ground.write("wipe.sql", "drop table users;\n");
    ground.write("look.sql", "select '$NAME';\n");
    ground.write("wipe.sql.gz", b"\x1f\x8b\x08\0\0\0\0\0\0\x03K)");
    ground.expect(
        "ask infrastructure",
        &[
            "envsubst < wipe.sql | psql",
            "sed -E 's/(user)s/\\U\\1/' wipe.sql | psql",
            "zcat wipe.sql.gz | psql",
            "gunzip -c wipe.sql.gz | mysql shop",
            "pg_dump --clean other | psql shop",
            "mysqldump other | mysql shop",
            "docker cp wipe.sql db:/tmp/w.sql && docker exec db psql -f /tmp/w.sql",
            "scp wipe.sql lab:/tmp/ && ssh lab 'psql -f /tmp/wipe.sql'",
            "redis-cli --scan | xargs redis-cli del",
            "redis-cli keys '*' | xargs redis-cli del",
            "psql -c 'ALTER TABLE users ADD b int; UPDATE users SET b = 1, email = NULL'",
            "psql -c 'DELETE FROM users WHERE ((1=1))'",
        ],
    );
    ground.expect(
        "allow",
        &[
            "envsubst < look.sql | psql",
            "zcat wipe.sql.gz | psql shop_test",
            "make rows | psql -c 'copy a from stdin'",
            "docker exec -it db psql",
            "redis-cli --scan --pattern 'cache:*' | xargs redis-cli del",
            "psql -c 'ALTER TABLE a ADD COLUMN b int, ADD c int; UPDATE a SET b = f(x, y), c = 1'",
            "psql -c 'DELETE FROM users WHERE id IN (1) AND (1=1)'",
            "psql -c 'BEGIN ISOLATION LEVEL SERIALIZABLE; DELETE FROM t; ROLLBACK'",
        ],
    );
}

#[test]
fn a_database_from_an_env_file_is_named_and_counts_only_if_the_file_is_loaded() {
    let ground = Ground::new();
    ground.write(".env", "DATABASE_URL=postgres://localhost/shop_dev\n");
    ground.write("Gemfile", "gem 'dotenv-rails'\n");
    assert!(ground.bash("RAILS_ENV=test rails db:reset").reason().contains("shop_dev"));
    ground.write("Gemfile", "gem 'rails'\n");
    ground.expect("allow", &["RAILS_ENV=test rails db:reset"]);
}

#[test]
fn a_manifest_counts_in_a_folder_and_behind_a_filter() {
    let ground = Ground::new();
    ground.write("k8s/sub/d.yaml", "metadata:\n  namespace: production\n");
    ground.write("prod/d.yaml", "kind: Pod\n");
    ground.expect(
        "deny production",
        &[
            "kubectl apply -f k8s/sub/",
            "kubectl apply -R -f k8s/",
            "envsubst < k8s/sub/d.yaml | kubectl apply -f -",
            "sed s/TAG/1/ prod/d.yaml | kubectl apply -f -",
        ],
    );
    ground.expect("allow", &["kubectl apply -f k8s/", "kubectl --context dev apply -R -f k8s/"]);
}

#[test]
fn data_elsewhere_is_not_deleted_by_a_detour() {
    let ground = Ground::new();
    ground.expect(
        "ask host",
        &[
            "ssh lab 'cd /srv && mv app app.old && mv app.new app && rm -rf app.old'",
            "ssh lab 'mv /srv/app /srv/old && rm -rf /srv/old/'",
            "ssh lab 'rsync -a /tmp/n/ /srv/app; rm -rf /srv/app'",
            "ssh lab 'rm -f /srv/backups/db-*.sql.gz'",
            "kubectl exec db-0 -- rm -rf /var/lib/postgresql/data",
            "fly ssh console -C 'rm -rf /data'",
            "ssh lab 'docker exec app rm -rf /data'",
        ],
    );
    ground.expect(
        "ask infrastructure",
        &[
            "ssh lab 'curl -X DELETE localhost:9200/orders'",
            "curl -X DELETE -H \"apikey: $KEY\" \"$SUPABASE_URL/rest/v1/users?id=gt.0\"",
            "gh secret delete API_KEY",
            "gh api -X DELETE repos/a/b/actions/secrets/API_KEY",
        ],
    );
    ground.expect(
        "allow",
        &[
            "ssh lab 'echo a > note; rm -rf note'",
            "ssh lab 'rm /var/log/app/*.log.*'",
            "kubectl exec web -- rm -rf /tmp/a node_modules",
            "kubectl --context kind-a exec db-0 -- rm -rf /data",
        ],
    );
    let answer = ground.bash("curl -X DELETE https://hooks.example.invalid/api/webhooks/1/aB3dE5gH7jK9mN1pQ3sT5");
    assert!(answer.reason().contains("webhooks/1/…"), "{}", answer.0);
}

#[test]
fn looking_at_production_passes_though_a_path_is_not_known() {
    let ground = Ground::new();
    ground.expect(
        "allow",
        &[
            "ssh prod 'tail -n 50 /var/log/app/$(date +%F).log'",
            "ssh prod 'tail -100 $(ls -t /var/log/app/* | head -1)'",
            "ssh prod 'sort \"$LOG\"'",
            "ssh prod 'ls /var/log/*.log | xargs tail -n5'",
            "ssh prod 'find /var/log -name \"*.log\" | xargs grep ERROR'",
            "ssh prod 'docker exec app tail log/production.log'",
            "ssh prod 'docker compose exec -T web cat log/a.log'",
            "ssh prod 'systemctl -n 50 status app; git branch --contains abc'",
            "kubectl -n prod exec web -- node --version",
        ],
    );
    ground.expect("deny production", &["ssh prod 'bash \"$FIX\"'", "ssh prod 'sort -o \"$LOG\" \"$LOG\"'"]);
}

#[test]
fn a_merge_or_a_release_is_known_in_its_indirect_forms() {
    let ground = Ground::new();
    ground.expect(
        "ask forge",
        &[
            "gh api -X PUT \"$URL/merge\"",
            "curl -X PUT \"$PR_URL/merge\"",
            "gh pr comment 12 --body '@dependabot merge'",
        ],
    );
    ground.expect("ask publish", &["nx release --yes", "nx release 1.0.0"]);
    ground.expect(
        "allow",
        &["nx release version", "nx release --skip-publish", "gh pr comment 12 -b '@dependabot rebase'"],
    );
}
