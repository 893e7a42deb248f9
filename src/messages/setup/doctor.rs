//! What `monban doctor` finds, and how to mend it.

catalogue! {
    policy_title() { en: "Policy", ja: "ポリシー" }
    state_title() { en: "State", ja: "状態フォルダー" }
    all_is_well() { en: "No check failed.", ja: "問題は見つかりませんでした。" }
    checks_failed(count) { en: "Failed checks: {count}.", ja: "{count} 件の問題が見つかりました。" }

    not_registered() { en: "monban is not registered.", ja: "monban が登録されていません。" }
    run_install(arguments) { en: "Run `monban install {arguments}`.", ja: "`monban install {arguments}` を実行してください。" }
    mend_settings() {
        en: "Mend the file: until then none of its hooks run.",
        ja: "ファイルを修正してください。それまで、このファイルのフックは一つも実行されません。",
    }
    disable_all_hooks(path) {
        en: "`disableAllHooks` in {path} turns every hook off.",
        ja: "{path} の `disableAllHooks` により、すべてのフックが無効になっています。",
    }
    hooks_feature_off(path) {
        en: "`hooks = false` under `[features]` in {path} turns every hook off.",
        ja: "{path} の `[features]` にある `hooks = false` により、すべてのフックが無効になっています。",
    }
    remove_the_setting() { en: "Remove that setting.", ja: "この設定を削除してください。" }
    codex_drops(path, cause) { en: "Codex does not load {path}: {cause}.", ja: "Codex は {path} を読み込みません: {cause}。" }
    started_below(path) {
        en: "Claude Code does not load {path} when it is started in this subfolder.",
        ja: "このサブフォルダーで起動した Claude Code は {path} を読み込みません。",
    }
    start_at_root(root) {
        en: "Start it in {root}, or register for every folder with `monban install claude`.",
        ja: "{root} で起動するか、`monban install claude` ですべてのフォルダー向けに登録してください。",
    }
    untrusted_project(path) {
        en: "Codex does not load {path} while the project is untrusted.",
        ja: "プロジェクトが信頼されていないため、Codex は {path} を読み込みません。",
    }
    trust_project(root) {
        en: "Start `codex` in {root}, and trust the project and then its hooks.",
        ja: "{root} で `codex` を起動し、プロジェクトとそのフックを信頼してください。",
    }
    untrusted_hook(path) {
        en: "Codex skips the hooks in {path} without a word while they are untrusted.",
        ja: "{path} のフックは未信頼のため、Codex は何も表示せずに読み飛ばします。",
    }
    modified_hook(path) {
        en: "The hooks in {path} were modified after you trusted them, so Codex skips them without a word.",
        ja: "{path} のフックは信頼した後に変更されたため、Codex は何も表示せずに読み飛ばします。",
    }
    trust_hook() {
        en: "Start `codex` and trust them when it asks, or with /hooks.",
        ja: "`codex` を起動し、確認画面または /hooks で信頼してください。",
    }
    disabled_hook(path) {
        en: "A hook in {path} is disabled in Codex (`enabled = false` under `hooks.state`).",
        ja: "{path} のフックが Codex で無効にされています（`hooks.state` の `enabled = false`）。",
    }
    enable_hook() { en: "Start `codex` and turn it on with /hooks.", ja: "`codex` を起動し、/hooks で有効にしてください。" }
    missing_events(events) { en: "monban is not registered for {events}.", ja: "{events} に monban が登録されていません。" }
    missed_tools(path, tools) { en: "The matcher in {path} misses {tools}.", ja: "{path} の matcher は {tools} に一致しません。" }
    mistyped_handler(path, event, key) {
        en: "The {event} hook in {path} is dropped, because `{key}` has the wrong type.",
        ja: "{path} の {event} フックは、`{key}` の型が正しくないため無視されます。",
    }
    async_handler(path, event) {
        en: "The {event} hook in {path} is `async`, so it cannot stop anything.",
        ja: "{path} の {event} フックは `async` のため、何も止められません。",
    }
    conditional_handler(path, event) {
        en: "The {event} hook in {path} has an `if`, which hides calls from monban.",
        ja: "{path} の {event} フックには `if` があり、一部の呼び出しが monban に届きません。",
    }
    other_agent(path, agent) {
        en: "The hook in {path} says `--agent {agent}`, so it answers in a form meant for another client.",
        ja: "{path} のフックは `--agent {agent}` となっており、別のクライアント向けの形式で応答します。",
    }
    short_timeout(path, seconds) {
        en: "The timeout in {path} is {seconds} s, which a gate can outlast.",
        ja: "{path} の timeout は {seconds} 秒で、ゲートの実行中に切れるおそれがあります。",
    }

    denies(path, command) { en: "The hook in {path} runs, and denies `{command}`.", ja: "{path} のフックは動作し、`{command}` を拒否します。" }
    does_not_deny(path, command, cause) {
        en: "The hook in {path} does not deny `{command}`: {cause}.",
        ja: "{path} のフックが `{command}` を拒否しません: {cause}。",
    }
    exited(status, stderr) { en: "it failed ({status}) {stderr}", ja: "異常終了しました（{status}）{stderr}" }
    not_json(start) { en: "its output is not JSON alone ({start})", ja: "出力に JSON 以外のものが含まれます（{start}）" }
    no_denial() { en: "it gave no denial", ja: "拒否の応答がありません" }
    dead_path(path, program) {
        en: "The hook in {path} runs {program}, which is not found or cannot be started.",
        ja: "{path} のフックが実行する {program} が見つからないか、起動できません。",
    }
    not_on_path(path) {
        en: "The hook in {path} looks for monban on PATH, where it is not found.",
        ja: "{path} のフックは PATH から monban を探しますが、見つかりません。",
    }
    put_on_path() { en: "Put this monban first on PATH.", ja: "この monban を PATH の先頭に置いてください。" }
    other_version(path, theirs, ours) {
        en: "The hook in {path} runs another version of monban: {theirs}, and this is {ours}.",
        ja: "{path} のフックは別のバージョンの monban（{theirs}）を実行します。この monban は {ours} です。",
    }
    bare_name(path) {
        en: "The hook in {path} has a bare name, and a client started from a desktop may have another PATH.",
        ja: "{path} のフックはコマンド名だけで書かれています。デスクトップから起動したクライアントでは PATH が異なることがあります。",
    }
    not_run(path, command) {
        en: "{path} comes with the repository, and its command is not known to start your monban, so it was not run: {command}",
        ja: "{path} はリポジトリに含まれるファイルで、そのコマンドがお使いの monban を起動するか確認できないため、実行しませんでした: {command}",
    }

    no_backstop() {
        en: "No pre-push backstop here, so a push from inside a Makefile or a program is not seen.",
        ja: "pre-push フックがないため、Makefile やプログラムの中からの push は検出できません。",
    }
    backstop_runs(path) { en: "{path} checks agents' pushes.", ja: "{path} がエージェントの push を検査します。" }
    backstop_replaced(path) { en: "Something wrote over monban's {path}.", ja: "monban の {path} が別のもので上書きされています。" }
    not_executable(path) { en: "git ignores {path}, which is not executable.", ja: "{path} に実行権限がないため、git に無視されます。" }
    make_executable() { en: "Run `chmod +x` on it.", ja: "`chmod +x` で実行権限を付けてください。" }

    built_in_policy() { en: "The built-in defaults", ja: "組み込みの既定値" }
    mend_policy() { en: "Mend the policy file; `monban test` checks it.", ja: "ポリシーファイルを修正してください。`monban test` で確認できます。" }
    untrusted_policy(keys) {
        en: "The project's policy is untrusted, so these are ignored: {keys}.",
        ja: "プロジェクトのポリシーが信頼されていないため、次の設定は無視されます: {keys}。",
    }
    run_trust() { en: "Review them with `monban trust`.", ja: "`monban trust` で内容を確認してください。" }
    state_writable(path) { en: "{path} takes writes.", ja: "{path} に書き込めます。" }
    state_unwritable(path, cause) {
        en: "The state folder {path} is not writable ({cause}), so there are no backups, approvals or log.",
        ja: "状態フォルダー {path} に書き込めないため（{cause}）、バックアップ・承認・ログが使えません。",
    }
    mend_state() {
        en: "Make it writable, or point XDG_STATE_HOME at a folder that is.",
        ja: "書き込めるようにするか、XDG_STATE_HOME に書き込めるフォルダーを指定してください。",
    }
}
