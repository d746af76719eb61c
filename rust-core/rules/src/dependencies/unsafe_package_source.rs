use linesman_secrets::url_credential;

use super::manifest::{Manifest, Source};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "unsafe-package-source",
    title: "Unsafe package source",
    category: Category::Security,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A package runs its code in the Editor as soon as it is installed. Over plain `http`, anyone
        on the way can replace it. A registry with a scope as wide as `com` can supply any package,
        Unity's own among them. A password or token in a URL is open to all who can read the
        repository, and Unity copies it into the lock file.

        Use `https`, name the narrowest scopes, and keep credentials in `.upmconfig.toml` or in
        git's credential helper.

        Scope: A wide scope is minor, and a server on the same machine may use `http`. A finding
        never repeats the URL.",
    flagged_example: r#"
        //- Packages/manifest.json
        { "scopedRegistries": [
          { "name": "Studio", "url": "http://upm.example", "scopes": ["com.studio"] } ] }"#,
    clean_example: r#"
        //- Packages/manifest.json
        { "scopedRegistries": [
          { "name": "Studio", "url": "https://upm.example", "scopes": ["com.studio"] } ] }"#,
    check: Check::Assets(check),
};

const WIDE_SCOPES: [&str; 4] = ["com", "io", "net", "org"];

fn check<'a>(_: &Context<'a>, asset: Asset<'a>) -> Vec<AssetFault<'a>> {
    let Some(manifest) = Manifest::of(asset) else { return vec![] };
    let sources = manifest.packages().chain(manifest.registries());
    let wide = manifest.scopes().filter(|(scope, _)| WIDE_SCOPES.contains(scope));
    let wide = wide.map(|(scope, line)| {
        let message = format!(
            "The scope `{scope}` lets this registry supply every package whose name starts so."
        );
        let suggestion = format!("Name the publishers that you need, as in `{scope}.studio`.");
        let fault = AssetFault::on_line(asset, line, message, suggestion);
        fault.about(format!("scope {scope}")).lowered_to(Severity::Minor)
    });
    sources.filter_map(|source| unsafe_url(asset, &source)).chain(wide).collect()
}

fn unsafe_url<'a>(asset: Asset<'a>, source: &Source<'_>) -> Option<AssetFault<'a>> {
    let Source { name, location, line } = *source;
    let (topic, message, suggestion) = if url_credential(location).is_some() {
        (
            "credential",
            format!(
                "The URL of `{name}` holds a credential, which anyone with the repository can read."
            ),
            "Revoke it, and keep the new one in `.upmconfig.toml` or git's credential helper.",
        )
    } else if is_unencrypted(location) {
        (
            "unencrypted",
            format!(
                "`{name}` is reached without encryption, so anyone on the way can change its code."
            ),
            "Use an `https` URL.",
        )
    } else {
        return None;
    };
    Some(AssetFault::on_line(asset, line, message, suggestion).about(format!("{topic} {name}")))
}

fn is_unencrypted(url: &str) -> bool {
    let Some(("http" | "git+http" | "git", rest)) = url.split_once("://") else { return false };
    let host = rest.split([':', '/']).next().unwrap_or_default();
    let is_loopback = host.parse::<std::net::Ipv4Addr>().is_ok_and(|it| it.is_loopback());
    !(is_loopback || host == "localhost" || rest.starts_with("[::1]"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn package(url: &str) -> String {
        format!(
            "//- Packages/manifest.json\n{{ \"dependencies\": {{\n[|\"com.a\": \"{url}\"|]\n}} }}"
        )
    }

    #[test]
    fn a_credential_is_found_and_never_shown() {
        let secret = "N0tR3aLm4dEuP7".repeat(2);
        for user in [format!("me:{secret}"), secret.clone(), format!("{secret}:x-oauth-basic")] {
            let case = package(&format!("https://{user}@git.example/a.git"));
            assert!(!format!("{:?}", flagged(&RULE, &case)).contains(&secret));
            assert!(!linesman_secrets::mask_secrets(&case).contains(&secret));
        }
    }

    #[test]
    fn plain_http_and_wide_scopes_are_found() {
        flagged(&RULE, &package("http://localhost.example/a.git"));
        flagged(
            &RULE,
            r#"//- Packages/manifest.json
            { "scopedRegistries": [ { "name": "Studio",
              [|"url": "http://upm.example:4873",|]
              "scopes": [ "com.studio",
                [|"com"|]
            ] } ] }"#,
        );
    }

    #[test]
    fn user_names_placeholders_and_this_machine_are_fine() {
        for url in [
            "ssh://git@git.example/a.git",
            "https://studio@git.example/a.git",
            "https://me:${TOKEN}@git.example/a.git",
            "http://localhost:4873/a.git",
            "http://127.0.0.1/a.git",
            "http://[::1]:4873/a.git",
        ] {
            clean(&RULE, &package(url));
        }
    }
}
