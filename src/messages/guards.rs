//! What the built-in guards say: first what would happen, then a safe way.

catalogue! {
    pushes_protected(branch, remote) {
        en: "This would push to the protected branch {branch} on {remote}.",
        ja: "{remote} の保護されたブランチ {branch} に push しようとしています。",
    }
    deletes_protected(branch, remote) {
        en: "This would delete the protected branch {branch} on {remote}.",
        ja: "{remote} の保護されたブランチ {branch} を削除しようとしています。",
    }
    pushes_unknown(value, rule) {
        en: "This push goes to a branch that depends on {value}, which could be the protected {rule}.",
        ja: "push 先のブランチは {value} によって決まり、保護された {rule} になる可能性があります。",
    }
    push_a_branch() {
        en: "Push a feature branch (`git switch -c feature/NAME && git push -u origin HEAD`) and open a pull request.",
        ja: "作業用のブランチを push して（`git switch -c feature/NAME && git push -u origin HEAD`）、プルリクエストを作成してください。",
    }
    name_the_branch() { en: "Name the branch in the command.", ja: "コマンドにブランチ名を直接書いてください。" }
    forces(name, remote) {
        en: "This would force-push {name} on {remote}, which can destroy commits there.",
        ja: "{remote} の {name} に強制 push しようとしています。リモートのコミットが失われるおそれがあります。",
    }
    forces_somewhere(remote) {
        en: "This would force-push to {remote}, which can destroy commits there.",
        ja: "{remote} に強制 push しようとしています。リモートのコミットが失われるおそれがあります。",
    }
    deletes_and_pushes(name, remote) {
        en: "This would delete {name} on {remote} and push it again, which is a force push.",
        ja: "{remote} の {name} を削除してから push し直そうとしています。これは強制 push と同じです。",
    }
    push_without_force() {
        en: "Merge the remote's commits and push without force, or push to a new branch.",
        ja: "リモートのコミットをマージしてから通常の push を行うか、新しいブランチに push してください。",
    }
    skips_backstop() { en: "This push would skip monban's pre-push hook.", ja: "この push は monban の pre-push フックを飛ばそうとしています。" }
    push_with_hooks() { en: "Use a plain `git push`.", ja: "通常の `git push` を使ってください。" }

    overwrites(program, files) {
        en: "`{program}` would replace the existing {files} with no backup.",
        ja: "`{program}` は既存の {files} をバックアップなしで上書きします。",
    }
    may_overwrite(program, value, files) {
        en: "Where `{program}` writes depends on {value}, so it could replace {files} with no backup.",
        ja: "`{program}` の書き込み先は {value} によって決まるため、{files} をバックアップなしで上書きする可能性があります。",
    }
    copy_first(file) {
        en: "Choose a new name, or make a copy first in the same call: `cp {file} {file}.bak && …`.",
        ja: "別の名前を使うか、同じ呼び出しの中で先にコピーを取ってください（`cp {file} {file}.bak && …`）。",
    }
    spell_out_path() {
        en: "Spell out the path, or set the variable in the same call.",
        ja: "パスを直接書くか、同じ呼び出しの中で変数に値を設定してください。",
    }

    edits_in_place(program, files) {
        en: "`{program}` would edit {files} in place with no backup.",
        ja: "`{program}` は {files} をバックアップなしで直接書き換えます。",
    }
    edits_unknown(program, value) {
        en: "`{program}` would edit the files that {value} names in place with no backup.",
        ja: "`{program}` は {value} が指すファイルをバックアップなしで直接書き換えます。",
    }
    backup_does_not_last(program, files) {
        en: "`{program}` would edit {files} in place, and the same call removes or replaces the backup.",
        ja: "`{program}` は {files} を直接書き換えますが、同じ呼び出しの中でそのバックアップが削除または上書きされます。",
    }
    edit_with_suffix(spelling) {
        en: "Use the file-editing tool, or keep a backup: `{spelling} …`.",
        ja: "ファイル編集ツールを使うか、バックアップを残してください（`{spelling} …`）。",
    }
    keep_the_backup() {
        en: "Make all the edits in one run, and keep the backup until you have checked the result.",
        ja: "編集は 1 回の実行にまとめ、結果を確認するまでバックアップを残してください。",
    }

    reads_secret(files) { en: "This would read the secret file {files}.", ja: "秘密ファイル {files} を読み取ろうとしています。" }
    searches_secret(files) {
        en: "This search would print lines of the secret file {files}.",
        ja: "この検索は秘密ファイル {files} の内容を表示します。",
    }
    sources_secret(files) {
        en: "This would load the secret file {files} into the shell, where its values can be printed.",
        ja: "秘密ファイル {files} をシェルに読み込もうとしています。値が表示されるおそれがあります。",
    }
    copies_secret(files) {
        en: "This would copy, move or show the secret file {files}.",
        ja: "秘密ファイル {files} をコピー、移動、または表示しようとしています。",
    }
    duplicates_secret(files) {
        en: "This would put the secret file {files} under another secret name.",
        ja: "秘密ファイル {files} を別の秘密ファイルとしてコピーまたは移動しようとしています。",
    }
    stages_secret(files) { en: "This would add the secret file {files} to git.", ja: "秘密ファイル {files} を git に追加しようとしています。" }
    commits_secret(file) { en: "This would commit the secret file {file}.", ja: "秘密ファイル {file} をコミットしようとしています。" }
    replaces_secret(files) { en: "This would change or replace the secret file {files}.", ja: "秘密ファイル {files} を変更または上書きしようとしています。" }
    appends_to_secret(files) { en: "This would add to the secret file {files}.", ja: "秘密ファイル {files} に追記しようとしています。" }
    deletes_secret(files) { en: "This would delete the secret file {files}.", ja: "秘密ファイル {files} を削除しようとしています。" }
    read_template(template) { en: "Read {template} for the names of its settings.", ja: "設定項目の名前は {template} で確認できます。" }
    ask_for_secret() { en: "Ask the user for what you need.", ja: "必要な情報はユーザーに尋ねてください。" }
    leave_out_secret() {
        en: "Name the files or folders that you mean, so that it is left out.",
        ja: "このファイルが含まれないよう、対象のファイルやフォルダーを具体的に指定してください。",
    }
    hand_over_secret() {
        en: "Let the program load it itself, as with `--env-file`.",
        ja: "`--env-file` などを使って、プログラム自身に読み込ませてください。",
    }
    ignore_secret() {
        en: "Add it to .gitignore, or stage the other files by name.",
        ja: ".gitignore に追加するか、ほかのファイルだけを名前で指定して追加してください。",
    }
    unstage(file) { en: "Take it out first: `git restore --staged {file}`.", ja: "先にステージから外してください（`git restore --staged {file}`）。" }
    user_edits_secret() { en: "Tell the user what to change there.", ja: "変更が必要な内容をユーザーに伝えてください。" }

    writes_credential(kind, file, line) {
        en: "This would write a credential ({kind}) into {file}, at line {line} of the new text.",
        ja: "{file} に認証情報（{kind}）を書き込もうとしています（書き込む内容の {line} 行目）。",
    }
    commits_credential(kind, file, line) {
        en: "This commit would add a credential ({kind}) at {file}:{line}.",
        ja: "このコミットには認証情報（{kind}）が含まれます（{file}:{line}）。",
    }
    use_variable() {
        en: "Read it from an environment variable, or write a placeholder.",
        ja: "環境変数から読み込むようにするか、プレースホルダーを書いてください。",
    }

    one_file() { en: "1 file", ja: "1 件" }
    files(count) { en: "{count} files", ja: "{count} 件" }
    with_edits(files, names) { en: "{files} with uncommitted edits: {names}", ja: "未コミットの変更があるファイル {files}（{names}）" }
    not_tracked(files, names) { en: "{files} that git does not track: {names}", ja: "git が追跡していないファイル {files}（{names}）" }
    outside_git(files, names) { en: "{files} outside any repository: {names}", ja: "リポジトリの外にあるファイル {files}（{names}）" }
    destroys(what) { en: "This would delete the only copy of {what}.", ja: "ほかに控えのない{what}を削除しようとしています。" }
    discards(what) { en: "This would discard {what}.", ja: "{what}の内容を破棄しようとしています。" }
    destroys_unsaved(what) {
        en: "This would destroy the only copy of {what}, and monban could not save a backup.",
        ja: "ほかに控えのない{what}が失われますが、monban はバックアップを保存できませんでした。",
    }
    may_destroy(value, what) {
        en: "What this deletes depends on {value}, so it could be the only copy of {what}.",
        ja: "削除の対象は {value} によって決まるため、ほかに控えのない{what}が失われる可能性があります。",
    }
    move_aside() {
        en: "Commit what matters first, or move it aside with `mv`.",
        ja: "必要なものを先にコミットするか、`mv` で別の場所に退避してください。",
    }
    stash_first() { en: "Keep it with `git stash -u` first.", ja: "先に `git stash -u` で退避してください。" }
    drops_stash(names) { en: "This would drop {names}, whose changes are nowhere else.", ja: "{names} を削除しようとしています。この変更はほかのどこにも残っていません。" }
    keep_stash() { en: "Leave it, or apply it with `git stash pop`.", ja: "そのまま残すか、`git stash pop` で適用してください。" }
    deletes_branch(name, commits) {
        en: "This would delete the branch {name}, with commits that nothing else holds ({commits}).",
        ja: "ブランチ {name} を削除すると、ほかのどこにもないコミット {commits} 件が失われます。",
    }
    expires_reflog(commits) {
        en: "This would empty the reflog, with commits that nothing else holds ({commits}).",
        ja: "reflog を空にすると、ほかのどこにもないコミット {commits} 件が失われます。",
    }
    keep_commits() { en: "Merge, push or tag them first.", ja: "先にマージ、push、またはタグ付けをしてください。" }
    deletes_repository(folder, commits, stashes) {
        en: "This would destroy the repository {folder} (unpushed commits: {commits}, stashes: {stashes}).",
        ja: "リポジトリ {folder} を壊そうとしています（未 push のコミット {commits} 件、stash {stashes} 件）。",
    }
    drops_staged(file) {
        en: "This would discard the staged version of {file}, which is nowhere else.",
        ja: "{file} のステージ済みの内容を破棄しようとしています。この内容はほかのどこにも残っていません。",
    }
    unreadable_repository(folder) {
        en: "The repository at {folder} cannot be read, so what this would destroy is not known.",
        ja: "{folder} のリポジトリを読み取れないため、何が失われるか判断できません。",
    }

    removes_system(names) {
        en: "This would remove {names}: a system folder, or the whole home folder.",
        ja: "システムのフォルダーまたはホームフォルダー全体（{names}）を削除しようとしています。",
    }
    writes_disk(names) { en: "This would overwrite the disk {names}.", ja: "ディスク {names} を上書きしようとしています。" }
    changes_system_file(names) { en: "This would replace or delete the system file {names}.", ja: "システムのファイル {names} を上書きまたは削除しようとしています。" }
    changes_system_access(names) {
        en: "This would change the owner or permissions of the system folder {names}.",
        ja: "システムのフォルダー {names} の所有者または権限を変更しようとしています。",
    }
    may_hit_system(value, names) {
        en: "If {value} is empty or not what you expect, this would hit {names}.",
        ja: "{value} が空だったり想定と違っていたりすると、{names} が対象になります。",
    }
    leave_system() {
        en: "Work inside the project, and leave the system to the user.",
        ja: "作業はプロジェクトの中で行い、システムの変更はユーザーに任せてください。",
    }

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

    changes_guard(files) {
        en: "This would change {files}, which decides how agents are guarded.",
        ja: "エージェントの制限を決めているファイル {files} を変更しようとしています。",
    }
    propose_change() { en: "Propose the change to the user.", ja: "変更内容をユーザーに提案してください。" }
    users_command(program, subcommand) {
        en: "`{program} {subcommand}` is the user's decision, not an agent's.",
        ja: "`{program} {subcommand}` を実行するかどうかは、エージェントではなくユーザーが決めることです。",
    }
    user_runs_it() { en: "Ask the user to run it in their own terminal.", ja: "ユーザーに、自分の端末で実行するよう依頼してください。" }

    just_written(file, agent, age) {
        en: "Another agent that is still running, {agent}, wrote {file} {age}.",
        ja: "{file} は、実行中の別のエージェント（{agent}）が {age}に書き込んだファイルです。",
    }
    read_it_again() { en: "Read it again, and keep that agent's work.", ja: "内容を読み直し、そのエージェントの作業を消さないようにしてください。" }
    wait_for_agent() {
        en: "Work on other files until it has finished, or use a worktree of your own.",
        ja: "そのエージェントが終わるまでほかのファイルで作業するか、専用の worktree を使ってください。",
    }
}
