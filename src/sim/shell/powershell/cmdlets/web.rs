//! The cmdlets that send requests, which are followed as the same request by `curl`.

use super::call::{Call, Cmdlet, Outcome};
use crate::model::value::Value;
use crate::sim::programs::Status;
use crate::sim::shell::powershell::object::Object;

pub const TABLE: &[Cmdlet] =
    &[Cmdlet::new("Invoke-WebRequest", &["iwr", "Invoke-RestMethod", "irm", "curl", "wget"], request).taking(
        &["uri"],
        &[
            "method",
            "custommethod",
            "body",
            "form",
            "headers",
            "contenttype",
            "outfile",
            "infile",
            "timeoutsec",
            "useragent",
            "token",
            "authentication",
            "credential",
            "proxy",
            "maximumredirection",
            "websession",
            "sessionvariable",
        ],
        &["usebasicparsing", "useb", "passthru", "skipcertificatecheck", "skiphttperrorcheck", "usedefaultcredentials"],
    )];

fn request(call: &mut Call) -> Outcome {
    let mut words = vec![call.text("uri").unwrap_or_default()];
    let input = call.input_or("body");
    let body = Object::of_output(call.shell.spread(input)?);
    let form = call.bound.get("form").map(Object::entries).unwrap_or_default();
    let headers = call.bound.get("headers").map(Object::entries).unwrap_or_default();
    let options = [
        ("-X", call.text("method").or_else(|| call.text("custommethod"))),
        ("--data-raw", (body != Object::Null).then(|| body.text())),
        ("--data-binary", call.path("infile").map(|file| file.after("@"))),
        ("-o", call.path("outfile")),
    ];
    words.extend(options.into_iter().filter_map(|(option, value)| Some([option.into(), value?])).flatten());
    for (name, value) in form {
        let (option, sign) = if matches!(value, Object::Item(..)) { ("-F", "=@") } else { ("--form-string", "=") };
        words.extend([option.into(), Value::join([&name, &value.text()], sign)]);
    }
    words.extend(headers.iter().flat_map(|(name, value)| ["-H".into(), Value::join([name, &value.text()], ": ")]));
    let answer = call.shell.curl(call.state, &words)?;
    call.emit(answer).map(|_| Status::Unknown)
}
