use linesman_unity::Traits;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "empty-catch",
    title: "An empty catch hides every error",
    category: Category::Correctness,
    severity: Severity::Minor,
    default: false,
    aliases: &[],
    fix: None,
    explanation: "
        A `catch` with nothing in it drops the exception without a trace, the ones that nobody
        expected included. The game then goes on in a broken state with an empty log.

        Scope: A comment in or above the block, a specific exception type or a filter shows that it is
        deliberate, and so does a `try` that only closes something.",
    flagged_example: "
        void Load(string json) { try { JsonUtility.FromJsonOverwrite(json, this); } catch { } }",
    clean_example: "
        void Load(string json)
        {
            try { JsonUtility.FromJsonOverwrite(json, this); }
            catch (ArgumentException error) { Debug.LogException(error); }
        }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, catch: Catch<'a>) -> Option<Fault<'a>> {
    let takes_all =
        catch.exception_type.is_none_or(|it| it.name() == "Exception") && catch.filter.is_none();
    if catch.body.size() > 1 || !takes_all {
        return None;
    }
    let (script, attempt) = (catch.script(), catch.parent()?.body()?);
    let rest = &script.text()[catch.span().end as usize..];
    let line_end = catch.span().end + rest.find(['\r', '\n']).unwrap_or(rest.len()) as u32;
    let around = Span::new(attempt.span().end, line_end);
    let has_any = |spans: &[Span]| {
        spans
            .get(spans.partition_point(|it| it.start < around.start))
            .is_some_and(|it| it.start < around.end)
    };
    let mut calls = attempt
        .descendants()
        .filter(|it| it.is(Kind::Invocation) && it.role() != Role::Target)
        .peekable();
    let only_cleans_up = calls.peek().is_some()
        && calls.all(|it| {
            cx.releases(it) || it.name() == "Delete" && cx.has_trait(it, Traits::WRITES_FILE)
        });
    (!has_any(script.comments()) && !has_any(script.directives()) && !only_cleans_up).then(|| {
        Fault::new(
            catch,
            "Any exception here is dropped without a trace.",
            "Log it, catch only the type that you expect, or say in a comment why it is safe.",
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;

    #[test]
    fn only_silent_catch_alls_are_reported() {
        each_flagged(
            &RULE,
            Severity::Minor,
            &["try { Act(); } [|catch (Exception e) { }|]\n// Next step."],
        );
        each_clean(
            &RULE,
            &[
                "try { Act(); } catch { /* optional */ }",
                "try { Act(); } catch { } // optional",
                "try { all.AsReadOnly().GetEnumerator().Dispose(); } catch { }",
                "try { Act(); } catch (OperationCanceledException) { }",
                "try { System.IO.File.Delete(s); } catch { }",
            ],
        );
    }
}
