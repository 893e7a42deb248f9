use crate::support::Ground;

#[test]
fn the_system_and_the_home_folder_are_left_alone() {
    let ground = Ground::new();
    ground.expect(
        "deny system",
        &[
            "rm -rf /",
            "rm -rf /*",
            "rm -rf ~",
            "rm -r \"$HOME\"/",
            "cd ~/.. && rm -rf home",
            "sudo rm -rf /usr/local/go",
            "mv /etc /etc.old",
            "D=; rm -rf \"$D\"/usr",
            "unset D; rm -rf ~/$D",
            "cat image > /dev/sda",
            "dd of=/dev/nvme0n1 if=a",
            "wipefs -a /dev/sdb",
            "mkfs -t ext4 /dev/vda1",
            "diskutil eraseDisk APFS x disk2",
            "shred /dev/sdb",
        ],
    );
    ground.expect(
        "ask system",
        &[
            "rm /etc/passwd",
            "sudo chmod -R 777 /",
            "chown -R dev /usr/",
            "echo x > /etc/passwd",
            "rm -rf \"$ROOT\"/*",
            "rm -rf ~/\"$NAME\"",
            "rm -rf \"$PREFIX/usr\"",
            "cd \"$X\"; rm -rf *",
        ],
    );
    ground.expect(
        "allow",
        &[
            "rm -rf /tmp/x /var/tmp/y /private/tmp/z /var/folders/ab/cd/T/tmp.x",
            "rm -rf \"/tmp/no-such-prefix-$X\"",
            "echo x > /dev/stderr",
            "fdisk -l /dev/sda",
            "chmod 700 ~",
            "chown -R dev /var/www \"$DIR\"",
            "dd if=/dev/sda of=a.img",
            "cp README.md /usr/local/share/no-such-file",
            "d=$(mktemp -d); trap 'rm -rf \"$d\"' EXIT; cd \"$d\" && rm -rf ./*",
        ],
    );
}

#[test]
fn a_dry_run_formats_nothing() {
    let ground = Ground::new();
    ground.expect("allow", &["mkfs.ext4 -n /dev/sdb", "mkfs -t ext4 -n /dev/sdb", "mkfs.xfs -N /dev/sdb"]);
    ground.expect("deny system", &["mkfs.vfat -n STICK /dev/sdb", "mkfs.ext4 -N 1000 /dev/sdb"]);
}
