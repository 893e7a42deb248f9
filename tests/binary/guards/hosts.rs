//! `host`, and `production` on other hosts.

use crate::support::Ground;

#[test]
fn harm_on_another_host_is_judged_as_it_is_here() {
    let ground = Ground::new();
    ground.write("wipe.sh", "cd /srv/data\nrm -rf uploads\n");
    ground.expect(
        "ask host",
        &[
            "ssh lab 'rm -rf ~/work/engine'",
            "ssh -p 2222 -i key dev@lab rm -r work",
            "ssh lab -t -- sudo rm -rf /srv/data",
            "ssh ssh://dev@lab:22 'rm -rf a'",
            "ssh lab 'cd /srv/data && rm -rf *'",
            "ssh lab 'rm -rf \"$DIR\"/old'",
            "ssh lab bash -s < wipe.sh",
            "cat wipe.sh | ssh lab",
            "ssh lab <<'E'\nrm -rf data\nE",
            "ssh jump \"ssh lab 'rm -rf data'\"",
            "ssh lab 'find /srv/data -mtime +3 -delete'",
            "ssh lab 'find data -type f -exec rm {} +'",
            "ssh lab 'find data -type f | xargs rm -rf'",
            "ssh lab 'cd app && git clean -fd'",
            "ssh lab 'rm -rf $(ls data)'",
            "ssh lab '. ./.env && make'",
            "ssh lab 'git -C app reset --hard origin/main'",
            "ssh lab 'cd app; git checkout -- .'",
            "ssh lab 'cd app; git stash clear'",
            "ssh lab 'rm data/*'",
            "ssh lab 'cd app; git branch -D wip'",
            "ssh lab '[ -d data ] && rm -rf data'",
            "for h in a b; do ssh $h 'rm -rf data'; done",
            "sshpass -p x ssh lab 'rm -rf data'",
            "tailscale ssh lab 'rm -rf data'",
            "pssh -H 'a b' 'rm -rf data'",
            "rsync -a --delete dist/ lab:/var/www/site/",
            "ssh lab \"python3 -c 'import shutil; shutil.rmtree(\\\"data\\\")'\"",
        ],
    );
    ground.expect(
        "deny host",
        &[
            "ssh lab 'rm -rf /'",
            "ssh lab 'rm -rf ~'",
            "ssh lab 'rm -rf $HOME/*'",
            "ssh lab 'rm -rf /etc/nginx'",
            "rsync -a --delete dist/ lab:/",
            "rsync -a --delete dist/ lab:",
            "ssh lab 'dd if=/dev/zero of=/dev/sda'",
            "ssh lab 'cat /opt/app/.env'",
            "ssh lab 'grep KEY app/.env'",
            "ssh lab 'cat app/.env*'",
            "scp -r lab:.ssh /tmp/x",
            "ssh lab docker exec web cat .env",
            "ssh lab 'sudo tail ~/.ssh/id_rsa'",
            "ssh lab 'base64 < .aws/credentials'",
            "scp lab:app/.env /tmp/x",
            "rsync lab:.aws/credentials /tmp/x",
            "echo 'get app/.env x' | sftp lab",
        ],
    );
    ground.expect("deny git_push", &["ssh lab 'cd app && git push origin main'"]);
    ground.expect("deny secret_paths", &["scp .env lab:", "ssh lab 'cat > x' < .env"]);
    ground.expect(
        "allow",
        &[
            "ssh lab",
            "ssh -V",
            "ssh lab 'rm -rf /tmp/job1'",
            "ssh lab 'cd /tmp/job; rm -rf *'",
            "ssh lab 'cd app && rm -rf node_modules dist && npm ci'",
            "ssh lab 'd=$(mktemp -d); rm -rf $d'",
            "ssh lab 'find . -name \"*.pyc\" -delete'",
            "ssh lab 'rm app.pid *.log; cat logs/*'",
            "ssh lab 'git -C app clean -n'",
            "ssh lab 'cd app && git pull && git push && make test'",
            "ssh lab 'cat .env.example; ls -la .env'",
            "ssh lab 'echo rm -rf /'",
            "ssh lab 'sudo systemctl restart app'",
            "scp src/app.py lab:app/",
            "rsync -a src/ lab:app/src/",
            "rsync -a --delete dist/ lab:/tmp/site/",
        ],
    );
}

#[test]
fn a_command_on_another_machine_neither_sees_nor_changes_the_files_here() {
    let ground = Ground::dirty();
    ground.write("run.sh", "git push origin main\n");
    let project = ground.project.display();
    ground.expect("allow", &[&format!("ssh lab sh {project}/run.sh"), "ssh lab 'echo x > src/app.py; mv a README.md'"]);
    ground.expect("ask data_loss", &["ssh lab 'rm drafts/plan.md'; rm -rf drafts"]);
}

#[test]
fn any_change_on_a_production_host_is_denied_and_looking_passes() {
    let ground = Ground::new();
    ground.write("../.ssh/config", "\u{feff}Include conf.d/*\r\n\r\nHost live !x\r\n  HostName=web1.prod.example.invalid\r\nHost w?\r\n\tHostName %h.production.invalid\r\n");
    ground.write("../.ssh/conf.d/a", "Match host shop\n  hostname \"prod-7.invalid\"\nInclude conf.d/*\n");
    ground.write("ssh.cfg", "Host other\nHostName prod.invalid\n");
    ground.expect(
        "deny production",
        &[
            "ssh live 'systemctl restart shop'",
            "ssh w1 reboot",
            "ssh shop ./deploy.sh",
            "ssh -F ssh.cfg other reboot",
            "ssh -o HostName=prod.invalid x reboot",
            "ssh prod 'cd app && git pull'",
            "ssh prod 'sed -i s/a/b/ app.conf'",
            "ssh prod 'echo x >> /etc/hosts'",
            "ssh prod 'kill -9 7'",
            "ssh prod 'npm ci'",
            "ssh prod docker exec web rm a",
            "ssh prod 'journalctl --vacuum-time=1d'",
            "ssh prod 'service nginx reload'",
            "ssh prod 'python3 fix.py'",
            "ssh prod 'bash fix.sh'",
            "ssh prod 'crontab -r'",
            "ssh prod 'docker restart web'",
            "ssh prod 'tar xf a.tar'",
            "ssh prod 'chmod -R 777 app'",
            "ssh prod 'mkdir a'",
            "ssh prod 'cp a b'",
            "ssh prod 'apt-get install -y jq'",
            "ssh prod make deploy",
            "scp README.md live:/srv/",
            "scp README.md scp://live/a",
            "rsync -az dist/ live:site",
            "rsync -e 'ssh -F ssh.cfg' README.md other:",
            "sftp live <<E\nput README.md\nE",
        ],
    );
    ground.expect(
        "allow",
        &[
            "ssh live 'docker ps && docker logs --tail 50 web'",
            "ssh prod 'sudo journalctl -u shop -n 100 --no-pager | grep -i error | tail'",
            "ssh prod 'systemctl status shop; systemctl is-active nginx; service nginx status'",
            "ssh prod 'uptime; df -h; free -m; ps aux; ip addr; ss -ltnp'",
            "ssh prod 'cd app && git log -3 && git status && git branch'",
            "ssh prod 'nginx -t; crontab -l; pm2 logs; node -v'",
            "ssh prod 'curl -s localhost/health'",
            "ssh prod \"awk '{print \\$1}' /var/log/a.log | sort | uniq -c 2>/dev/null\"",
            "ssh prod 'zcat /var/log/a.gz | sed -n 1,9p; ls -l; date; find /var/log -name x'",
            "ssh prod 'tail /var/log/a.log' > /tmp/a.log",
            "ssh -N -L 8080:localhost:80 live",
            "scp live:/var/log/a.log /tmp/",
            "rsync -an --delete dist/ live:/srv/",
            "ssh product-db reboot",
            "ssh x reboot",
        ],
    );
}

#[test]
fn a_policy_names_the_hosts_that_nobody_would_miss() {
    let ground = Ground::new();
    ground.user_policy("[host]\ndisposable = [\"ci-*\"]\n");
    ground.expect("allow", &["ssh ci-7 'rm -rf work'"]);
    ground.expect("deny host", &["ssh ci-7 'cat .env'"]);
}

#[test]
fn a_production_host_is_changed_through_its_own_services_and_keys() {
    let ground = Ground::new();
    ground.expect(
        "deny production",
        &[
            "ssh prod 'curl -X DELETE localhost:9200/orders'",
            "ssh-copy-id -i a.pub prod",
            "ssh prod docker exec web touch a",
        ],
    );
    ground.expect("allow", &["ssh-copy-id lab", "ssh-copy-id -n prod", "ssh prod docker exec web ls /app"]);
}
