use heck::ToSnakeCase;
use linesman_csharp::Guard;
use linesman_unity::builds::RELEASE_PLAYERS;

use crate::build::is_shipped;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "certificate-check-disabled",
    title: "Every TLS certificate is accepted",
    category: Category::Security,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A certificate check that always says yes lets anyone on the player's network pose as your
        server, and read or change all that is sent. Remove the handler to get the system's check,
        or compare the certificate with the one that you expect.

        Scope: A check that only the Editor or development builds use is left alone. One behind a
        condition is major, or minor if the condition's name suggests a setting that opts out of the
        check. One that nothing uses is minor.",
    flagged_example: "
        class TrustAll : UnityEngine.Networking.CertificateHandler
        {
            protected override bool ValidateCertificate(byte[] data) => true;
        }",
    clean_example: "
        class TrustOurs : UnityEngine.Networking.CertificateHandler
        {
            public byte[] expected;
            protected override bool ValidateCertificate(byte[] data) => data.SequenceEqual(expected);
        }",
    check: on!(check),
};

/// Words in the name of a setting by which a developer opts out of the check.
const OPT_OUT_WORDS: [&str; 16] = [
    "debug",
    "editor",
    "development",
    "localhost",
    "insecure",
    "ignore",
    "skip",
    "bypass",
    "signed",
    "invalid",
    "validate",
    "validation",
    "verify",
    "trust",
    "untrusted",
    "certificates",
];
const DEVELOPMENT_FLAGS: [&str; 2] =
    ["UnityEngine.Debug.isDebugBuild", "UnityEngine.Application.isEditor"];

fn check<'a>(cx: &Context<'a>, Function { node: function, .. }: Function<'a>) -> Option<Fault<'a>> {
    let uses = match function.kind() {
        Kind::Lambda => is_validator(cx, function).then(|| vec![function])?,
        Kind::Method => uses_of_method(cx, function)?,
        _ => return None,
    };
    let answer = constant_yes(cx, function)?;
    if !function.configuration().intersects(RELEASE_PLAYERS) || !is_shipped(cx, answer) {
        return None;
    }
    if checks_clients(cx, function) {
        return None;
    }
    let is_development = |guard: &Guard<'a>| guard.holds && needs_development(cx, guard.condition);
    let released =
        uses.iter().filter(|&&it| is_shipped(cx, it) && !cx.guards(it).iter().any(is_development));
    let message =
        "This accepts every certificate, so anyone on the network can pose as the server.";
    let fault = Fault::new(
        answer,
        message,
        "Remove the check to get the system's, or compare with the expected certificate.",
    );
    let Some(&first) = released.min_by_key(|&&it| (opt_out(cx, it).is_some(), cx.guards(it).len()))
    else {
        return uses.is_empty().then(|| fault.lowered_to(Severity::Minor));
    };
    let fault = if first == function {
        fault
    } else {
        fault.with_evidence(first, "Release builds use it here.")
    };
    Some(match opt_out(cx, first) {
        Some(setting) => {
            let note = "Minor, since this name suggests a setting that opts out of the check.";
            fault.lowered_by_guess(setting, note)
        }
        None if cx.guards(first).is_empty() => fault,
        None => fault.lowered_to(Severity::Major),
    })
}

fn needs_development<'a>(cx: &Context<'a>, condition: Node<'a>) -> bool {
    if condition.operator() == Operator::Or {
        return condition.children().all(|it| needs_development(cx, it));
    }
    DEVELOPMENT_FLAGS.iter().any(|flag| cx.refers_to(condition, flag))
}

fn opt_out<'a>(cx: &Context<'a>, usage: Node<'a>) -> Option<Node<'a>> {
    let guards = cx.guards(usage).into_iter().filter(|it| !needs_development(cx, it.condition));
    let mut parts = guards.flat_map(|guard| guard.condition.descendants());
    let is_setting =
        |name: &str| name.to_snake_case().split('_').any(|it| OPT_OUT_WORDS.contains(&it));
    parts.find(|it| is_setting(it.name()))
}

/// A server's callback is about the clients' certificates, which most do not ask for.
fn checks_clients(cx: &Context<'_>, function: Node<'_>) -> bool {
    let outline = &cx.program().file(function.file()).outline;
    let authenticates = |side: &str| {
        ["", "Async"]
            .iter()
            .any(|ending| outline.may_mention(&format!("AuthenticateAs{side}{ending}")))
    };
    authenticates("Server") && !authenticates("Client")
}

/// None unless the method validates certificates.
fn uses_of_method<'a>(cx: &Context<'a>, method: Node<'a>) -> Option<Vec<Node<'a>>> {
    if method
        .parameters()
        .nth(3)
        .and_then(Node::written_type)
        .is_some_and(|it| it.name() == "SslPolicyErrors")
    {
        return Some(cx.references(cx.member(method)?));
    }
    let handler = cx.member(Some(method).filter(|it| it.name() == "ValidateCertificate")?)?.owner();
    let creations =
        cx.mentions(handler.name()).filter_map(|it| it.parent().filter(|it| it.is(Kind::New)));
    handler.derives_from("UnityEngine.Networking.CertificateHandler").then(|| creations.collect())
}

fn is_validator<'a>(cx: &Context<'a>, lambda: Node<'a>) -> bool {
    let names_callback =
        |name: &str| name.contains("Certificate") && name.ends_with("ValidationCallback");
    let Some(user) = lambda.parent() else { return false };
    match user.kind() {
        Kind::Assignment => user.left().is_some_and(|it| names_callback(it.name())),
        Kind::Argument => user
            .parent()
            .filter(|it| it.is(Kind::New))
            .and_then(Node::written_type)
            .is_some_and(|ty| {
                names_callback(ty.name())
                    || ty.name() == "SslStream"
                        && cx.type_of(ty).definition().is_none_or(|it| it.library_index().is_some())
            }),
        _ => false,
    }
}

/// The last result, if the function can end in no other way than with `true`.
fn constant_yes<'a>(cx: &Context<'a>, function: Node<'a>) -> Option<Node<'a>> {
    let mut parts = function.body()?.own_descendants();
    let can_throw = parts.any(|it| matches!(it.kind(), Kind::Throw | Kind::ThrowExpression));
    let results = cx.results(function).filter(|_| !can_throw)?;
    let is_yes = |&result: &Node<'a>| cx.local_origin(result).text() == "true";
    results.last().copied().filter(|_| results.iter().all(is_yes))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    const CALLBACK: &str = "System.Net.ServicePointManager.ServerCertificateValidationCallback";

    fn used(statement: &str) -> String {
        format!(
            "class All : UnityEngine.Networking.CertificateHandler {{
                protected override bool ValidateCertificate(byte[] data) {{ return [|true|]; }}
            }}
            class Client {{ void M(object handler, bool first, bool isLocalPlayer, bool skipTls) {{\n{statement}\n}} }}"
        )
    }

    #[test]
    fn the_severity_follows_how_release_builds_use_it() {
        for (statement, severity) in [
            ("handler = new All();", Severity::Blocker),
            ("if (first) handler = new All();", Severity::Major),
            ("if (isLocalPlayer) handler = new All();", Severity::Major),
            ("if (!Debug.isDebugBuild) handler = new All();", Severity::Major),
            ("", Severity::Minor),
        ] {
            assert_eq!(flagged(&RULE, &used(statement))[0].severity, severity);
        }
        clean(&RULE, &used("if (Debug.isDebugBuild) handler = new All();"));
        clean(&RULE, &used("#if DEVELOPMENT_BUILD\nhandler = new All();\n#endif"));
    }

    #[test]
    fn a_name_that_suggests_a_setting_lowers_it_and_says_so() {
        let found = flagged(&RULE, &used("if (skipTls) handler = new All();"));
        assert_eq!(found[0].severity, Severity::Minor);
        assert!(found[0].evidence[1].note.contains("this name suggests"));
    }

    #[test]
    fn a_server_may_accept_every_client() {
        let case = |side: &str| {
            format!(
                "bool Accept(object a, object b, object c, System.Net.Security.SslPolicyErrors d) => [|true|];
                void M(UnknownStream stream) {{ stream.AuthenticateAs{side}(null); }}"
            )
        };
        flagged(&RULE, &case("Client"));
        clean(&RULE, &case("Server"));
    }

    #[test]
    fn dotnet_callbacks_count_too() {
        flagged(&RULE, &format!("void M() {{ {CALLBACK} += (a, b, c, d) => [|true|]; }}"));
        flagged(
            &RULE,
            &format!(
                "void M() {{ {CALLBACK} = (a, b, c, d) => {{ var ok = true; return [|ok|]; }}; }}"
            ),
        );
        flagged(&RULE, &format!("void M() {{ {CALLBACK} = delegate {{ return [|true|]; }}; }}"));
        clean(
            &RULE,
            &format!(
                "void M() {{ {CALLBACK} = (a, b, c, d) => {{ if (d != 0) return false; return true; }}; }}"
            ),
        );
    }
}
