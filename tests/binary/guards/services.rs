//! `production` and `infrastructure`.

use crate::support::Ground;

#[test]
fn production_is_found_in_flags_urls_variables_and_settings() {
    let ground = Ground::new();
    ground.write("envs/live/.terraform/environment", "prod");
    ground.write("k8s.yml", "current-context: \"gke_shop_prod-eu\"\r\n");
    ground.expect(
        "deny production",
        &[
            "kubectl -n production rollout restart deploy/a",
            "KUBECONFIG=k8s.yml kubectl apply -f a",
            "kubectl config use-context prod && helm upgrade a b",
            "terraform -chdir=envs/live apply",
            "TF_WORKSPACE=prod tofu apply",
            "terraform workspace select prod; terraform apply",
            "terraform apply -var-file=prod.tfvars",
            "pulumi up -s org/prod",
            "helm upgrade a b -f values-prod.yaml",
            "kubectl apply -k deploy/overlays/production/",
            "AWS_PROFILE=prod aws lambda update-function-code",
            "aws s3 sync dist s3://shop-prod",
            "gcloud run deploy a --project shop-prod",
            "az webapp deploy -g prod-rg",
            "docker --context prod compose up -d",
            "vercel --prod",
            "npx -y netlify-cli@17 deploy --prod",
            "fly deploy -a shop-prod",
            "pnpm wrangler deploy --env production",
            "firebase deploy -P prod",
            "yarn sls deploy -s prod",
            "heroku pg:psql -a shop-production",
            "PGHOST=prod-db psql",
            "psql 'host=db.prod.example.invalid user=a'",
            "psql \"$PROD_DATABASE_URL\"",
            "mysql -hprod-db -e 'select 1'",
            "mongosh mongodb+srv://a:b@prod.example.invalid/shop",
            "redis-cli -u redis://prod-cache:6379",
            "RAILS_ENV=production bundle exec rails db:migrate",
            "bin/rails console -e production",
            "DATABASE_URL=postgres://prod-db/a npx prisma migrate deploy",
            "docker exec prod-db psql",
            "ssh prod-1 psql shop",
        ],
    );
    ground.expect(
        "allow",
        &[
            "kubectl --context prod logs a",
            "kubectl --context prod apply --dry-run=client -f a",
            "KUBECONFIG=k8s.yml kubectl --context dev apply -f a",
            "kubectl --context pre-prod apply -f a",
            "helm --kube-context prod list",
            "helm --kube-context kind-a upgrade a b -f values-prod.yaml",
            "kubectl apply -f ~/prod-tools/k8s/products.yaml",
            "terraform -chdir=envs/live plan",
            "aws --profile prod s3 ls",
            "aws s3 cp s3://shop-prod/a .",
            "gcloud --project prod compute instances list",
            "vercel build --prod",
            "vercel deploy",
            "fly logs -a prod",
            "psql postgres://prod:prod@localhost/products",
            "RAILS_ENV=production rails assets:precompile",
            "docker compose -f compose.prod.yml up",
            "npm ci --production",
        ],
    );
    assert!(!ground.bash("psql postgres://app:hunter2pass@prod-db/a").reason().contains("hunter2"));
}

#[test]
fn destroying_data_is_asked_about_at_any_stage() {
    let ground = Ground::new();
    ground.write("reset.sql", "-- start over\nDROP SCHEMA public CASCADE;\n");
    ground.expect(
        "ask infrastructure",
        &[
            "terraform apply -destroy",
            "pulumi destroy -y",
            "kubectl delete ns a",
            "helm uninstall a",
            "aws rds delete-db-instance",
            "gcloud sql instances delete a",
            "az group delete -n a",
            "docker compose down -v",
            "docker system prune -a --volumes",
            "fly volumes destroy a",
            "heroku pg:reset",
            "npx prisma migrate reset",
            "bundle exec rake db:drop db:create",
            "uv run python manage.py flush",
            "poetry run alembic downgrade base",
            "supabase db reset",
            "php artisan migrate:fresh",
            "psql -f reset.sql",
            "psql < reset.sql",
            "echo 'truncate a' | mysql shop",
            "docker compose exec -T db psql -U a -c 'drop table a'",
            "kubectl exec db-0 -- redis-cli FLUSHALL",
            "mongosh --eval 'db.dropDatabase()'",
            "gh repo delete a/b",
        ],
    );
    ground.expect(
        "allow",
        &[
            "terraform destroy -help",
            "kubectl delete pod a",
            "docker system prune",
            "docker run -v a:/b image",
            "aws s3 rm s3://a/b --recursive --dryrun",
            "alembic downgrade -1",
            "psql -c \"select 'drop table a'\"",
            "sqlite3 :memory: 'drop table a'",
            "docker exec a rm -rf /usr",
        ],
    );
}

#[test]
fn what_outlives_a_container_is_guarded() {
    let ground = Ground::new();
    ground.write(
        "compose.yml",
        "services:\n  db: {image: a, volumes: ['data:/var/lib/data', 'mods:/app/node_modules']}\n",
    );
    ground.expect(
        "ask infrastructure",
        &["docker run --rm -v shop_data:/d alpine sh -c 'rm -rf /d/*'", "docker compose exec db rm -rf /var/lib/data"],
    );
    ground.expect("deny host", &["kubectl exec web -- cat /app/.env", "docker exec web grep KEY /app/.env"]);
    ground.expect(
        "allow",
        &[
            "docker run --rm -v shop_data:/d:ro alpine rm -rf /d",
            "docker compose exec db rm -rf /var/lib/data/old /app/node_modules",
            "docker exec web sh -c '. /app/.env && ./serve'",
            "docker exec web cat /app/.env.example",
        ],
    );
}

#[test]
fn any_program_that_is_given_a_production_host_is_stopped() {
    let ground = Ground::new();
    ground.expect("deny production", &["DB_HOST=prod-db node a.js", "export PGHOST=db.prod.example.invalid; ./fix"]);
    ground.expect("allow", &["DB_HOST=localhost node a.js", "API_HOST=prod.example.invalid node a.js"]);
}

#[test]
fn a_build_tools_wrapper_stands_for_the_tool() {
    let ground = Ground::new();
    ground.write("gradlew", "#!/bin/sh\nexec java -jar wrapper.jar \"$@\"\n");
    ground.expect("ask infrastructure", &["./gradlew flywayClean"]);
    ground.expect("allow", &["./gradlew clean build"]);
}
