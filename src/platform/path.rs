//! Every way to spell a path, read into one normal form.
//!
//! The normal form has `/` between its names, and is what the system at hand opens: `C:/Users/dev` on Windows, and
//! `/mnt/c/Users/dev` elsewhere, which is where WSL has that folder. Nothing here looks at the disk or the
//! environment, so each system's rules can be tested on any other.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Unix,
    Windows,
}

impl System {
    pub const HERE: Self = if cfg!(windows) { Self::Windows } else { Self::Unix };
}

/// The rules by which a program reads the paths that it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Only `/` is special.
    Posix,
    /// PowerShell and cmd: both separators, drive letters and shares.
    Windows,
    /// A POSIX shell on Windows, which also takes `/c/…`, `/cygdrive/c/…` and `/mnt/c/…` for a drive.
    GitBash,
}

impl Notation {
    /// That of a POSIX shell, and of a client's file tools, on this system.
    pub const HERE: Self = if cfg!(windows) { Self::GitBash } else { Self::Posix };

    pub fn separators(self) -> &'static [char] {
        if self == Self::Posix { &['/'] } else { &['/', '\\'] }
    }
}

/// Where a path starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root<'t> {
    /// In the current folder.
    Relative,
    /// At `/`. To Windows that is the top of the current drive.
    Top,
    /// At the top of a drive, as `C:\` does. The letter is a capital.
    Drive(char),
    /// In the current folder of a drive, as `C:notes` does.
    FolderOnDrive(char),
    /// At `\\server\share`.
    Share { server: &'t str, share: &'t str },
    /// Among the devices, as `\\.\PhysicalDrive0` and `NUL` do.
    Devices,
}

/// A path as somebody wrote it, taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpelledPath<'t> {
    pub root: Root<'t>,
    /// What follows the root, still as it was written.
    rest: &'t str,
    notation: Notation,
}

impl<'t> SpelledPath<'t> {
    pub fn read(text: &'t str, notation: Notation) -> Self {
        let (root, rest) = match notation {
            Notation::Posix => text.strip_prefix('/').map_or((Root::Relative, text), |rest| (Root::Top, rest)),
            Notation::Windows => windows_root(text),
            Notation::GitBash => match mounted_drive(text).unwrap_or_else(|| windows_root(text)) {
                // To a POSIX program, `c:notes` and `nul` are ordinary names.
                (Root::FolderOnDrive(letter), "") => (Root::Drive(letter), ""),
                (Root::FolderOnDrive(_), _) => (Root::Relative, text),
                (Root::Devices, _) if !text.starts_with(notation.separators()) => (Root::Relative, text),
                other => other,
            },
        };
        Self { root, rest, notation }
    }

    /// Whether the current folder has no bearing on it.
    pub fn has_root(&self) -> bool {
        !matches!(self.root, Root::Relative | Root::FolderOnDrive(_))
    }

    /// The names below the root, `.` and `..` among them.
    pub fn names(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        self.rest.split(self.notation.separators()).filter(|name| !name.is_empty())
    }

    /// The same path as it is meant in `folder`, a path in normal form, whose drive it may leave out.
    pub fn seen_from(self, folder: &'t str, system: System) -> Self {
        let base = match (system, Self::read(folder, Notation::GitBash).root) {
            (System::Windows, root @ (Root::Drive(_) | Root::Share { .. })) => root,
            (System::Unix, root @ Root::Drive(_)) if folder.starts_with(WSL_DRIVES) => root,
            _ => Root::Top,
        };
        let root = match self.root {
            Root::Top if self.notation == Notation::Windows && system == System::Windows => base,
            Root::FolderOnDrive(letter) if base == Root::Drive(letter) => Root::Relative,
            root => root,
        };
        let is_folder_itself = root == Root::Relative && self.root != root && self.rest.is_empty();
        Self { root, rest: if is_folder_itself { "." } else { self.rest }, ..self }
    }

    /// The normal form. A separator at the end stays, since programs give it a meaning.
    pub fn normal(&self, system: System) -> String {
        let mut text = match (self.root, system) {
            (Root::Relative, _) => String::new(),
            (Root::Top, _) => "/".to_owned(),
            (Root::Drive(letter) | Root::FolderOnDrive(letter), System::Windows) => format!("{letter}:/"),
            (Root::Drive(letter) | Root::FolderOnDrive(letter), System::Unix) => {
                format!("{WSL_DRIVES}{}/", letter.to_ascii_lowercase())
            }
            (Root::Share { server, share }, _) => format!("//{server}/{share}/"),
            (Root::Devices, _) if self.rest.eq_ignore_ascii_case("nul") => return "/dev/null".to_owned(),
            (Root::Devices, _) => "/dev/".to_owned(),
        };
        let is_opened_by_windows = system == System::Windows || matches!(self.root, Root::Drive(_));
        for (index, name) in self.rest.split(self.notation.separators()).enumerate() {
            text.push_str(if index == 0 { "" } else { "/" });
            text.push_str(if is_opened_by_windows && self.notation == Notation::Windows { opened(name) } else { name });
        }
        text
    }
}

/// The fields of `source:target` or `host:path`. On Windows, the colon of a drive at the start parts nothing.
pub fn fields(text: &str, system: System) -> impl Iterator<Item = &str> {
    let has_drive = system == System::Windows && matches!(drive(text), Some((Root::Drive(_), _)));
    let mut colons = 0;
    text.split(move |c| {
        colons += usize::from(c == ':');
        c == ':' && !(has_drive && colons == 1)
    })
}

const WSL_DRIVES: &str = "/mnt/";
const SEPARATORS: [char; 2] = ['/', '\\'];

fn windows_root(text: &str) -> (Root<'_>, &str) {
    if let Some(after_two) = text.strip_prefix(SEPARATORS).and_then(|rest| rest.strip_prefix(SEPARATORS)) {
        return match first_name(after_two) {
            ("?" | ".", rest) => match (drive(rest), first_name(rest)) {
                (Some((root @ Root::Drive(_), rest)), _) => (root, rest),
                (_, (name, rest)) if name.eq_ignore_ascii_case("UNC") => share(rest),
                _ => (Root::Devices, rest),
            },
            _ => share(after_two),
        };
    }
    match text.strip_prefix(SEPARATORS) {
        Some(rest) => (Root::Top, rest),
        None if text.eq_ignore_ascii_case("nul") => (Root::Devices, text),
        None => drive(text).unwrap_or((Root::Relative, text)),
    }
}

fn drive(text: &str) -> Option<(Root<'_>, &str)> {
    let (name, rest) = text.split_at_checked(2)?;
    let letter = letter(name.strip_suffix(':')?)?;
    Some(rest.strip_prefix(SEPARATORS).map_or((Root::FolderOnDrive(letter), rest), |rest| (Root::Drive(letter), rest)))
}

fn share(text: &str) -> (Root<'_>, &str) {
    let (server, after_server) = first_name(text);
    let (share, rest) = first_name(after_server);
    match share.strip_suffix('$').and_then(letter) {
        _ if server.is_empty() || share.is_empty() => (Root::Top, text.trim_start_matches(SEPARATORS)),
        // Windows shares each drive with its administrators.
        Some(letter) if server.eq_ignore_ascii_case("localhost") || server == "127.0.0.1" => {
            (Root::Drive(letter), rest)
        }
        _ => (Root::Share { server, share }, rest),
    }
}

fn mounted_drive(text: &str) -> Option<(Root<'_>, &str)> {
    let (name, rest) = first_name(["/cygdrive/", WSL_DRIVES, "/"].iter().find_map(|top| text.strip_prefix(top))?);
    Some((Root::Drive(letter(name)?), rest))
}

fn first_name(text: &str) -> (&str, &str) {
    text.split_once(SEPARATORS).unwrap_or((text, ""))
}

fn letter(name: &str) -> Option<char> {
    name.parse::<char>().ok().filter(char::is_ascii_alphabetic).map(|letter| letter.to_ascii_uppercase())
}

/// The file that Windows opens for a name. It drops dots and spaces at the end, and `::$DATA` is the file's content.
fn opened(name: &str) -> &str {
    let file = name.split_once("::").filter(|(_, stream)| stream.eq_ignore_ascii_case("$DATA"));
    let trimmed = file.map_or(name, |(file, _)| file).trim_end_matches(['.', ' ']);
    if trimmed.is_empty() { name } else { trimmed }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn normal(text: &str, notation: Notation, folder: &str, system: System) -> String {
        SpelledPath::read(text, notation).seen_from(folder, system).normal(system)
    }

    #[test]
    fn every_windows_spelling_has_one_normal_form() {
        for (text, on_windows, in_wsl) in [
            (r"c:\Users\山田 太郎\a.txt", "C:/Users/山田 太郎/a.txt", "/mnt/c/Users/山田 太郎/a.txt"),
            (r"C:/a\b\", "C:/a/b/", "/mnt/c/a/b/"),
            (r"\\?\C:\a", "C:/a", "/mnt/c/a"),
            (r"\\localhost\c$\a", "C:/a", "/mnt/c/a"),
            (r"\\files\team\a", "//files/team/a", "//files/team/a"),
            (r"\\?\UNC\files\team", "//files/team/", "//files/team/"),
            (r"..\a\.\b", "../a/./b", "../a/./b"),
            (r"\", "D:/", "/"),
            (r"\c\a", "D:/c/a", "/c/a"),
            ("d:a", "a", "a"),
            ("D:", ".", "."),
            ("C:", "C:/", "/mnt/c/"),
            (r"C:\p\.env. ", "C:/p/.env", "/mnt/c/p/.env"),
            (".env::$DATA", ".env", ".env::$DATA"),
            ("Nul", "/dev/null", "/dev/null"),
            (r"\\.\PhysicalDrive0", "/dev/PhysicalDrive0", "/dev/PhysicalDrive0"),
            ("", "", ""),
            ("設:計", "設:計", "設:計"),
        ] {
            assert_eq!(normal(text, Notation::Windows, "D:/work", System::Windows), on_windows, "{text}");
            assert_eq!(normal(text, Notation::Windows, "/mnt/d/work", System::Unix), in_wsl, "{text}");
        }
    }

    #[test]
    fn git_bash_has_the_drives_in_its_root() {
        for (text, expected) in [
            ("/c/Users/dev", "C:/Users/dev"),
            ("/c", "C:/"),
            ("/cygdrive/d/a/", "D:/a/"),
            ("/mnt/c/a", "C:/a"),
            (r"C:\a/b", "C:/a/b"),
            ("//files/team/a", "//files/team/a"),
            ("/etc/hosts", "/etc/hosts"),
            ("/dev/null", "/dev/null"),
            ("//", "/"),
            ("c:notes", "c:notes"),
            ("nul", "nul"),
        ] {
            assert_eq!(normal(text, Notation::GitBash, "D:/work", System::Windows), expected, "{text}");
        }
    }

    #[test]
    fn a_drive_is_no_field_of_its_own() {
        let split = |text, system| fields(text, system).collect::<Vec<_>>();
        assert_eq!(split(r"C:\work:/w:ro", System::Windows), [r"C:\work", "/w", "ro"]);
        assert_eq!(split("web:/srv", System::Windows), ["web", "/srv"]);
        assert_eq!(split("c:/srv", System::Unix), ["c", "/srv"]);
    }

    #[test]
    fn a_posix_path_stays_as_it_is() {
        for text in [r"C:\a", "/c/a", r"a\b.", "//a/b/", "nul", ""] {
            assert_eq!(normal(text, Notation::Posix, "/mnt/c/work", System::Unix), text);
        }
    }
}
