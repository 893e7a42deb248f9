//! `curl`, `wget`, HTTPie and their kin.

use super::apis;
use super::downloads::{content_of, save};
use super::request::{Body, Request};
use crate::model::effect::Writing;
use crate::model::url::Url;
use crate::model::value::Value;
use crate::sim::programs::options::{Options, ParsedArgs};
use crate::sim::programs::process::{Outcome, Process, Status};
use crate::sim::world::Stream;

const CURL: Options = Options::new(
    "d|data|data-ascii|data-binary|json= data-urlencode|url-query|variable= data-raw= form-string= F|form= T|upload-file= H|header=
     K|config= o|output= O|remote-name|remote-name-all output-dir= D|dump-header= c|cookie-jar= url= A|user-agent= b|cookie=
     C|continue-at= e|referer= E|cert= key= cacert= capath= m|max-time= r|range= u|user= U|proxy-user= w|write-out= x|proxy= X|request=
     y|speed-time= Y|speed-limit= z|time-cond= netrc-file= P|ftp-port= Q|quote= t|telnet-option= connect-timeout= retry= retry-delay=
     retry-max-time= resolve= connect-to= proto= proto-redir= proto-default= max-redirs= max-filesize= limit-rate= oauth2-bearer=
     aws-sigv4= unix-socket|abstract-unix-socket= interface= noproxy= ciphers= tls-max= stderr= G|get I|head",
);
const WGET: Options = Options::new(
    "O|output-document= o|output-file= post-file|body-file= post-data|body-data= method= i|input-file= P|directory-prefix= t|tries=
     T|timeout= w|wait= U|user-agent= e|execute= a|append-output= B|base= Q|quota= l|level= A|accept= R|reject= D|domains= I= X= header=
     user|http-user= password|http-password= spider N|timestamping",
);
const HTTPIE: Options =
    Options::new("o|output= d|download a|auth= A|auth-type= raw= session= p|print= timeout= verify= proxy= offline");

pub fn curl(process: &mut Process) -> Outcome {
    let parsed = process.parse(CURL)?;
    let body = curl_body(process, &parsed);
    let method = match parsed.value("X") {
        Some(method) => method.to_uppercase(),
        None if parsed.has("T") => "PUT".to_owned(),
        None if body.origin.is_some() && !parsed.has("G") => "POST".to_owned(),
        None => "GET".to_owned(),
    };
    let in_folder = |file: Value| parsed.value("output-dir").map_or(file.clone(), |folder| folder.descend(&file));
    let mut outputs = parsed.values("o").into_iter();
    process.print_unknown();
    for url in [parsed.operands.clone(), parsed.values("url")].concat() {
        let content = match url.strip_prefix("file://") {
            Some(file) => process.read(&url.derive(file)),
            None => content_of(process, &url),
        };
        let remote_name = || Url::parse(&url).file_name().map(|name| url.derive(name));
        match outputs.next().or_else(|| parsed.has("O").then(remote_name)?) {
            Some(file) if file != "-" => save(process, &in_folder(file), content),
            _ => process.stdout = content,
        }
        if !parsed.has("unix-socket") {
            apis::send(process, &Request { method: method.clone(), url, body: body.clone() });
        }
    }
    for file in outputs.chain(parsed.values("D c")).filter(|file| *file != "-") {
        process.write(&in_folder(file), Writing::Whole);
    }
    Ok(Status::Unknown)
}

fn curl_body(process: &mut Process, parsed: &ParsedArgs) -> Body {
    let mut body = Body::default();
    for (option, value) in parsed.each("d data-raw data-urlencode form-string F T H") {
        let Some(value) = value else { continue };
        let named = value.split_once('=');
        let (name, file) = match option {
            "T" => ("", Some(&**value)),
            "F" => {
                let (name, part) = named.unwrap_or_default();
                (
                    name,
                    part.strip_prefix(['@', '<'])
                        .and_then(|file| file.split(';').next())
                        .map(|file| file.trim_matches('"')),
                )
            }
            "data-urlencode" => match value.split_once('@') {
                Some((name, file)) if !name.contains('=') => (name, Some(file)),
                _ => ("", None),
            },
            "data-raw" | "form-string" => ("", None),
            _ => ("", value.strip_prefix('@')),
        };
        match (option, file.map(|file| value.derive(file))) {
            ("H", Some(file)) => _ = process.read(&file),
            ("H", None) => {}
            ("d", Some(file)) => {
                let text = body.read_file(process, &file);
                body.add_encoded(&text);
            }
            (_, Some(file)) => {
                let text = body.read_file(process, &file);
                body.add(name, text);
            }
            (_, None) => {
                body.note_word(process, value);
                body.add_encoded(value);
            }
        }
    }
    body
}

pub fn wget(process: &mut Process) -> Outcome {
    let parsed = process.parse(WGET)?;
    let mut body = Body::default();
    for file in parsed.values("post-file") {
        let text = body.read_file(process, &file);
        body.add_encoded(&text);
    }
    for text in parsed.values("post-data") {
        body.note_word(process, &text);
        body.add_encoded(&text);
    }
    let usual_method = if body.origin.is_some() { "POST" } else { "GET" };
    let method = parsed.value("method").map_or(usual_method.to_owned(), |method| method.to_uppercase());
    parsed.values("i").iter().for_each(|file| _ = process.read(file));
    parsed.values("o").iter().filter(|file| **file != "-").for_each(|file| process.write(file, Writing::Whole));
    process.print_unknown();
    for url in &parsed.operands {
        let content = content_of(process, url);
        match parsed.value("O") {
            Some(file) if *file == "-" => process.stdout = content,
            Some(file) => save(process, file, content),
            None if parsed.has("spider") => {}
            None => save_under_its_name(process, url, parsed.value("P"), content),
        }
        apis::send(process, &Request { method: method.clone(), url: url.clone(), body: body.clone() });
    }
    process.view.world.allow_for_unseen_changes();
    Ok(Status::Unknown)
}

/// A file that has that name already stays, and the download gets another name.
fn save_under_its_name(process: &mut Process, url: &Value, folder: Option<&Value>, content: Stream) {
    let name = url.derive(Url::parse(url).file_name().unwrap_or("index.html"));
    let file = folder.map_or(name.clone(), |folder| folder.descend(&name));
    if process.view.kind(&process.target(&file).path).is_none() {
        save(process, &file, content);
    }
}

/// `aria2c` and BSD's `fetch`, which only download.
pub fn downloader(process: &mut Process) -> Outcome {
    let parsed = process
        .parse(Options::new("o|out|output= d|dir= x|max-connection-per-server= s|split= i|input-file= T|timeout="))?;
    process.print_unknown();
    for url in &parsed.operands {
        let content = content_of(process, url);
        match parsed.value("o") {
            Some(file) if *file == "-" => process.stdout = content,
            Some(file) => {
                save(process, &parsed.value("d").map_or(file.clone(), |folder| folder.descend(file)), content)
            }
            None => save_under_its_name(process, url, parsed.value("d"), content),
        }
    }
    process.view.world.allow_for_unseen_changes();
    Ok(Status::Unknown)
}

/// HTTPie and `xh`: `http [METHOD] URL [name=value | name:=json | name=@file | name@file]…`.
pub fn httpie(process: &mut Process) -> Outcome {
    let parsed = process.parse(HTTPIE)?;
    process.print_unknown();
    let is_method = |word: &Value| word.chars().all(|c| c.is_ascii_alphabetic()) && *word != "localhost";
    let (method, url, items) = match &*parsed.operands {
        _ if parsed.has("offline") => return Ok(Status::Unknown),
        [method, url, items @ ..] if is_method(method) => (Some(method.to_uppercase()), url, items),
        [url, items @ ..] => (None, url, items),
        [] => return Ok(Status::Unknown),
    };
    let mut body = Body::default();
    if let Some(text) = parsed.value("raw") {
        body.note_word(process, text);
        body.add_encoded(text);
    } else if process.stdin != Stream::default() {
        let text = body.read_file(process, &"-".into());
        body.add_encoded(&text);
    }
    for item in items {
        let (name, rest) = item.split_at(item.find([':', '=', '@']).unwrap_or_default());
        let value = rest.strip_prefix(":=").or_else(|| rest.strip_prefix('='));
        if let Some(file) = value.unwrap_or(rest).strip_prefix('@') {
            let text = body.read_file(process, &item.derive(file.split(';').next().unwrap_or_default()));
            body.add(name, text);
        } else if let Some(value) = value.filter(|value| !value.starts_with('=')) {
            body.note_word(process, item);
            body.add(name, item.derive(value));
        }
    }
    let content = content_of(process, url);
    match parsed.value("o") {
        Some(file) => save(process, file, content),
        None if parsed.has("d") => save_under_its_name(process, url, None, content),
        None => process.stdout = content,
    }
    let method = method.unwrap_or_else(|| if body.origin.is_some() { "POST" } else { "GET" }.to_owned());
    apis::send(process, &Request { method, url: url.clone(), body });
    Ok(Status::Unknown)
}
