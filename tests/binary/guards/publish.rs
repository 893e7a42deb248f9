//! `publish`.

use crate::support::Ground;

#[test]
fn publishing_and_withdrawing_are_asked_about() {
    Ground::new().expect(
        "ask publish",
        &[
            "npm publish --access public",
            "npm --workspace a publish",
            "npm publish -w a",
            "npm publish --dry-run=false",
            "pnpm --filter a publish",
            "yarn npm publish",
            "bun publish",
            "npx lerna publish",
            "pnpm changeset publish",
            "npx @changesets/cli publish",
            "npx semantic-release",
            "npx release-it --ci",
            "deno publish",
            "npx vsce publish",
            "npm deprecate a@1 old",
            "cargo +nightly publish",
            "cargo yank --version 1.0.0",
            "cargo release patch -x",
            "python3 -m twine upload dist/*",
            "uvx twine upload dist/a",
            "python setup.py sdist upload",
            "uv publish",
            "poetry publish --build",
            "hatch publish",
            "maturin publish",
            "gem push a.gem",
            "gem yank a -v 1",
            "bundle exec rake release",
            "mvn -B clean deploy",
            "./gradlew :lib:publish",
            "sbt +publishSigned",
            "dotnet nuget push a.nupkg -s https://api.nuget.org/v3/index.json",
            "dart pub publish -f",
            "mix hex.publish",
            "pod trunk push",
            "helm push a.tgz oci://ghcr.io/team",
            "goreleaser release --clean",
            "docker push team/app",
            "docker image push ghcr.io/team/app:1",
            "docker buildx build --push -t localhost:5000/a -t team/a .",
            "docker build -o type=registry -t a/b .",
            "docker compose push",
            "podman push a docker://quay.io/a/b",
            "skopeo copy oci:a docker://quay.io/a/b",
            "crane delete ghcr.io/a/b",
            "docker push $IMAGE",
            "gh release create v2",
            "gh release edit v2 --draft=false",
            "glab release create v2",
            "gh api repos/a/b/releases -f tag_name=v2",
            "ssh lab 'cd app && npm publish'",
        ],
    );
}

#[test]
fn dry_runs_drafts_and_local_registries_pass() {
    let ground = Ground::new();
    ground.write("web/.npmrc", "registry = http://127.0.0.1:4873/\r\n");
    ground.write("api/package.json", "\u{feff}{\"publishConfig\": {\"registry\": \"http://localhost:4873\"}}");
    ground.write(".cargo/config.toml", "[registries.here]\nindex = \"sparse+http://localhost:8000/\"\n");
    ground.write("../.pypirc", "[local]\nrepository = http://localhost:8080\n");
    ground.expect(
        "allow",
        &[
            "npm publish --dry-run",
            "npm help publish",
            "npm publish --help",
            "npm view publish",
            "npm install publish",
            "npm_config_dry_run=true npm publish",
            "cd web && npm publish",
            "pnpm -C api publish",
            "NPM_CONFIG_REGISTRY=http://[::1]:4873 npm publish",
            "cargo publish -n",
            "cargo publish --registry here",
            "cargo release patch",
            "cargo build --release",
            "cargo yank --undo --version 1",
            "twine upload -r local a",
            "uv publish --publish-url http://localhost:8080",
            "poetry publish --dry-run",
            "dotnet publish -c Release",
            "dotnet nuget push a.nupkg -s ./feed",
            "mvn install",
            "mvn deploy -DaltDeploymentRepository=a::file:./repo",
            "./gradlew publishToMavenLocal",
            "sbt publishLocal",
            "npx semantic-release -d",
            "goreleaser release --snapshot",
            "goreleaser check",
            "goreleaser --skip=publish,sign",
            "docker push localhost:5000/a",
            "docker push kind-registry:5000/a",
            "docker build -t team/a .",
            "docker run a push",
            "skopeo copy docker://a/b dir:out",
            "helm push a.tgz oci://localhost:5000/a",
            "gh release create v2 -d && gh release upload v2 dist/a.js",
            "gh release edit v2 -n text",
            "gh api repos/a/b/releases -F draft=true",
            "php artisan vendor:publish",
        ],
    );
    ground.user_policy("[publish]\nregistries = [\"*.trial.invalid\"]\n");
    ground.expect("allow", &["docker push a.trial.invalid/app"]);
    ground.expect("ask publish", &["docker push trial.invalid.example.com/app"]);
}
