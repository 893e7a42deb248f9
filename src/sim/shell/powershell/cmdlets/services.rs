//! The cmdlets for databases and clouds, which are followed as the programs that do the same.

use super::call::{Call, Cmdlet, Outcome};
use crate::model::value::Value;
use crate::sim::programs::Status;

pub const TABLE: &[Cmdlet] = &[
    Cmdlet::new("Invoke-Sqlcmd", &[], invoke_sqlcmd).taking(
        &["query"],
        &[
            "serverinstance",
            "database",
            "inputfile",
            "username",
            "password",
            "credential",
            "connectionstring",
            "querytimeout",
            "variable",
        ],
        &["trustservercertificate"],
    ),
    Cmdlet::new("Remove-AzResourceGroup", &[], remove_resource_group)
        .taking(&["name"], &["resourcegroupname", "id"], &["force", "asjob"])
        .changing(),
    Cmdlet::new("Remove-S3Bucket", &[], remove_bucket)
        .taking(&["bucketname"], &["region", "profilename"], &["force", "deletebucketcontent"])
        .changing(),
];

fn invoke_sqlcmd(call: &mut Call) -> Outcome {
    let connection = call.text("connectionstring");
    let setting = |names: &[&str]| connection.as_ref().and_then(|text| connection_setting(text, names));
    let options = [
        ("-S", call.text("serverinstance").or_else(|| setting(&["server", "data source", "address", "addr"]))),
        ("-d", call.text("database").or_else(|| setting(&["database", "initial catalog"]))),
        ("-Q", call.text("query")),
        ("-i", call.path("inputfile")),
    ];
    run(call, &["sqlcmd"], options)
}

/// One setting in a text such as `Server=db;Database=shop`. Where the text is not known, neither is the setting.
fn connection_setting(text: &Value, names: &[&str]) -> Option<Value> {
    let mut settings = text.rsplit(';').filter_map(|setting| setting.split_once('='));
    match settings.find(|(name, _)| names.iter().any(|own| name.trim().eq_ignore_ascii_case(own))) {
        Some((_, value)) => Some(text.derive(value.trim().trim_matches(['"', '\'']))),
        None => text.unknown_spelling().map(Value::unknown),
    }
}

fn remove_resource_group(call: &mut Call) -> Outcome {
    let name = ["name", "resourcegroupname", "id"].into_iter().find_map(|parameter| call.text(parameter));
    run(call, &["az", "group", "delete"], [("--name", name.or_else(|| Some(Value::unknown("$_"))))])
}

fn remove_bucket(call: &mut Call) -> Outcome {
    let bucket = call.text("bucketname").unwrap_or_else(|| Value::unknown("$_"));
    let options =
        [("--region", call.text("region")), ("--profile", call.text("profilename")), ("--bucket", Some(bucket))];
    run(call, &["aws", "s3api", "delete-bucket"], options)
}

fn run<const N: usize>(call: &mut Call, command: &[&str], options: [(&str, Option<Value>); N]) -> Outcome {
    let options = options.into_iter().filter_map(|(option, value)| Some([option.into(), value?])).flatten();
    let words: Vec<Value> = command.iter().map(|&word| word.into()).chain(options).collect();
    call.shell.program(call.state, &words, None).map(|()| Status::Unknown)
}
