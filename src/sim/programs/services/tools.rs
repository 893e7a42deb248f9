//! What is known of each tool. Nothing here is read unless that program is called.

use super::{Tool, settings};

const PLAIN: Tool = Tool {
    names: "",
    options: "",
    has_single_dash: false,
    harmless: &[],
    destroys: &[],
    changes: &[],
    connects: &[],
    production: &[],
    chooses: "",
    variables: "",
    settings: None,
    names_in: "",
    files_in: "",
    addresses: "",
};

const DRY_RUN: &str = "--dry-run|--dryrun|--dry-run=client|--dry-run=server|--dry-run=true";

#[rustfmt::skip]
pub const TOOLS: &[Tool] = &[
    Tool {
        names: "kubectl oc",
        options: "context= n|namespace= cluster= s|server= kubeconfig= user= as= token= request-timeout= v= f|filename= k|kustomize= l|selector= o|output= c|container=",
        harmless: &[DRY_RUN, "rollout status|history", "apply view-last-applied"],
        destroys: &["delete ns|ns/*|namespace*|pv|pv/*|pvc|pvc/*|persistentvolume*|crd*|customresourcedefinition*|all|node*|sts|statefulset*",
            "delete --all|-A|--all-namespaces", "delete -f|-k|--filename*|--kustomize*", "delete deploy*|svc|service*|secret*"],
        changes: &["apply|create|replace|patch|edit|delete|scale|autoscale|set|label|annotate|expose|run|rollout|drain|cordon|uncordon|taint|exec|cp|debug|attach"],
        chooses: "context cluster server", settings: Some(settings::kube_context), names_in: "namespace", files_in: "filename kustomize",
        ..PLAIN
    },
    Tool { names: "kubectx kubens", ..PLAIN },
    Tool {
        names: "helm",
        options: "kube-context= n|namespace= kubeconfig= kube-apiserver= f|values= set= set-string= version= timeout=",
        harmless: &[DRY_RUN], destroys: &["uninstall|delete|del|un"], changes: &["install|upgrade|rollback"],
        chooses: "kube-context kube-apiserver", variables: "HELM_KUBECONTEXT", settings: Some(settings::kube_context),
        names_in: "namespace", files_in: "values",
        ..PLAIN
    },
    Tool {
        names: "terraform tofu terragrunt",
        options: "chdir= var= var-file= target= state= replace= parallelism= lock-timeout= out=", has_single_dash: true,
        destroys: &["destroy", "run-all|run destroy", "apply -destroy|--destroy|-destroy=true", "workspace delete -force|--force"],
        changes: &["apply|import|taint|untaint|force-unlock", "run-all|run apply", "state rm|mv|push|replace-provider"],
        variables: "TF_WORKSPACE", settings: Some(settings::terraform_workspace), names_in: "chdir var-file",
        ..PLAIN
    },
    Tool {
        names: "pulumi", options: "s|stack= C|cwd= t|target= m|message=",
        harmless: &["--preview-only"], destroys: &["destroy|down|dn", "stack rm -f|--force"], changes: &["up|update|import", "state delete"],
        chooses: "stack", variables: "PULUMI_STACK", settings: Some(settings::pulumi_stack),
        ..PLAIN
    },
    Tool {
        names: "aws",
        options: "profile= region= output= query= endpoint-url= color= ca-bundle= cluster|cluster-name= stack-name= function-name= stage-name=
            environment-name= db-instance-identifier|db-cluster-identifier= table-name= bucket= exclude= include= acl= cache-control= content-type=",
        harmless: &[DRY_RUN, "configure|sso", "eks update-kubeconfig", "logs start-query|stop-query|start-live-tail", "* delete-message*|delete-tags|delete-object"],
        destroys: &["s3 rb", "s3 rm --recursive", "s3 sync * s3://* --delete", "* delete-*|terminate-*|batch-delete-*|purge-*|schedule-key-deletion"],
        changes: &["s3 rm", "s3 cp|mv|sync * s3://*",
            "* create-*|update-*|put-*|deploy|modify-*|run-*|start-*|stop-*|reboot-*|restore-*|execute-*|publish*|invoke|register-*|deregister-*|attach-*|detach-*|set-*|batch-write-*|send-*"],
        chooses: "profile", variables: "AWS_PROFILE AWS_DEFAULT_PROFILE",
        names_in: "cluster stack-name function-name stage-name environment-name db-instance-identifier table-name bucket",
        ..PLAIN
    },
    Tool {
        names: "cdk sam copilot eb", options: "profile= stack-name= config-env= e|env= c|context=",
        harmless: &["--no-execute|--no-execute-changeset"], destroys: &["destroy|delete|terminate"], changes: &["deploy|sync", "* deploy"],
        chooses: "profile", variables: "AWS_PROFILE", names_in: "stack-name config-env env context",
        ..PLAIN
    },
    Tool {
        names: "gcloud", options: "project= configuration= account= region= zone= format= verbosity= instance= cluster=",
        harmless: &["config|auth|components|topic", ".. list|describe|get-credentials|read|tail"],
        destroys: &[".. delete", "storage rm -r|-R|--recursive"],
        changes: &[".. deploy|create|update|update-*|patch|set-*|resize|restart|start|stop|reset|import|restore|execute|replace|add-*|remove-*|rm"],
        connects: &["sql connect"],
        chooses: "project configuration", variables: "CLOUDSDK_CORE_PROJECT CLOUDSDK_ACTIVE_CONFIG_NAME", settings: Some(settings::gcloud_project), names_in: "instance cluster",
        ..PLAIN
    },
    Tool { names: "gsutil", options: "o= u= h=", destroys: &["rb", "rm -r|-R|-rf", "rsync -d"], changes: &["rm", "cp|mv|rsync .. gs://*"], ..PLAIN },
    Tool {
        names: "az", options: "subscription= g|resource-group= n|name= s|slot= target-slot= o|output= query=",
        harmless: &["account|config|login|extension", ".. list|show|get-credentials|what-if|validate", "--what-if"],
        destroys: &[".. delete|delete-batch|purge"], changes: &[".. deploy|up|create|update|set|swap|restart|start|stop|scale|config-zip|upload|upload-batch"],
        chooses: "subscription", names_in: "resource-group name slot target-slot",
        ..PLAIN
    },
    Tool {
        names: "docker podman nerdctl docker-compose podman-compose",
        options: "c|context= H|host= config= l|log-level= file= p|project-name= profile= env-file= project-directory= filter=",
        harmless: &[DRY_RUN],
        destroys: &["volume rm|remove|prune", "system prune --volumes", "system reset", ".. down -v|-v?|-?v|--volumes"],
        changes: &["run|rm|restart|stop|kill|exec", "stack deploy|rm", "service create|update|rm|scale|rollback", ".. up|down|restart"],
        chooses: "context host", variables: "DOCKER_CONTEXT DOCKER_HOST",
        ..PLAIN
    },
    Tool {
        names: "vercel vc", options: "target= t|token= S|scope= cwd= e|env= b|build-env= A|local-config= environment=",
        harmless: &["build|dev|pull|logs|ls|list|inspect|whoami|link|login|init", "env ls|list|pull", "promote|rollback status"],
        destroys: &["remove|rm", "project|projects|domains rm|remove"], changes: &[""],
        production: &["--prod|--production", "promote|rollback", "env add|rm|update * production"], chooses: "target",
        ..PLAIN
    },
    Tool {
        names: "netlify ntl", options: "context= s|site= d|dir= a|auth= m|message= alias=",
        destroys: &["sites:delete"], changes: &["deploy|env:set|env:unset|env:import"], production: &["--prod|-p|--prod-if-unlocked"], names_in: "site",
        ..PLAIN
    },
    Tool {
        names: "fly flyctl", options: "a|app= c|config= t|access-token= r|region= o|org=",
        harmless: &["--build-only", "* list|show|status"],
        destroys: &["destroy", "apps|app|volumes|volume|vol|machine|machines|m|redis destroy|delete|rm|remove"],
        changes: &["deploy|scale|restart", "secrets set|unset|import|deploy", "ssh console", "apps restart", "machine|machines run|update|restart|stop"],
        connects: &["postgres|pg|mpg|redis connect"], chooses: "app config", variables: "FLY_APP", settings: Some(settings::fly_app),
        ..PLAIN
    },
    Tool {
        names: "wrangler", options: "e|env= c|config= name= branch= command= file=",
        harmless: &[DRY_RUN, "--local"], destroys: &["delete", "d1|queues|vectorize delete", "kv|r2|pages namespace|bucket|project delete", "kv:namespace delete"],
        changes: &["deploy|publish|rollback", "pages|versions|triggers deploy|publish", "secret put|delete|bulk", "d1 migrations apply", "kv key|bulk put|delete"],
        connects: &["d1 execute"], chooses: "env", variables: "CLOUDFLARE_ENV", names_in: "name branch",
        ..PLAIN
    },
    Tool {
        names: "firebase", options: "P|project= only= except= token= c|config= m|message=",
        harmless: &[DRY_RUN], destroys: &["firestore:delete|firestore:databases:delete|database:remove|functions:delete|hosting:disable|hosting:sites:delete"],
        changes: &["deploy|database:set|database:update|database:push|functions:config:set|hosting:clone"], chooses: "project", settings: Some(settings::firebase_project),
        ..PLAIN
    },
    Tool {
        names: "serverless sls sst", options: "s|stage= r|region= aws-profile= c|config= f|function=",
        harmless: &["deploy list", "invoke local"], destroys: &["remove"], changes: &["deploy|rollback|invoke"], chooses: "stage", variables: "SST_STAGE", names_in: "aws-profile",
        ..PLAIN
    },
    Tool {
        names: "heroku", options: "a|app= r|remote= confirm=",
        destroys: &["apps:destroy|apps:delete|destroy|pg:reset|addons:destroy|addons:remove|pg:backups:restore|pg:copy"],
        changes: &["run|run:*|config:set|config:unset|ps:scale|ps:restart|ps:stop|restart|scale|rollback|releases:rollback|container:release|pipelines:promote|maintenance:on|pg:push"],
        connects: &["pg:psql|psql|redis:cli"], chooses: "app remote", variables: "HEROKU_APP",
        ..PLAIN
    },
    Tool {
        names: "prisma", options: "schema= config= url=",
        destroys: &["migrate reset", "db push --force-reset|--accept-data-loss"], changes: &["migrate deploy|dev|resolve", "db push|seed|execute"], connects: &["studio"],
        names_in: "url", addresses: "DATABASE_URL DIRECT_URL",
        ..PLAIN
    },
    Tool {
        names: "rails rake", options: "e|environment=",
        destroys: &[".. db:drop|db:drop:*|db:reset|db:reset:*|db:purge|db:purge:*|db:migrate:reset|db:schema:load|db:structure:load|db:truncate_all|db:seed:replant"],
        changes: &[".. db:migrate|db:migrate:up|db:migrate:down|db:migrate:redo|db:rollback|db:seed|db:setup|db:prepare"], connects: &["console|c|dbconsole|db|runner|r"],
        chooses: "environment", variables: "RAILS_ENV RACK_ENV", addresses: "DATABASE_URL",
        ..PLAIN
    },
    Tool {
        names: "manage.py django-admin django", options: "settings= database= pythonpath=",
        harmless: &["--plan|--check"], destroys: &["flush|reset_db|reset_schema", "migrate * zero"], changes: &["migrate|loaddata"], connects: &["dbshell|shell|shell_plus"],
        chooses: "settings", variables: "DJANGO_SETTINGS_MODULE", names_in: "database", addresses: "DATABASE_URL",
        ..PLAIN
    },
    Tool {
        names: "alembic", options: "c|config= n|name= x=",
        harmless: &["--sql"], destroys: &["downgrade base"], changes: &["upgrade|downgrade|stamp"], names_in: "config name x", addresses: "DATABASE_URL",
        ..PLAIN
    },
    Tool {
        names: "artisan", options: "env= database=",
        harmless: &["--pretend"], destroys: &["migrate:fresh|migrate:reset|migrate:refresh|db:wipe"], changes: &["migrate|migrate:rollback|db:seed"], connects: &["tinker|db"],
        chooses: "env", variables: "APP_ENV", addresses: "DATABASE_URL DB_HOST",
        ..PLAIN
    },
    Tool {
        names: "supabase", options: "db-url= project-ref= workdir=",
        harmless: &[DRY_RUN], destroys: &["db reset", "projects|branches delete", "stop --no-backup"], changes: &["db push", "functions deploy", "migration up|down|repair", "secrets set|unset"],
        names_in: "db-url project-ref",
        ..PLAIN
    },
];
