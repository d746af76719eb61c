use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "rethrow-loses-stack-trace",
    title: "throw e; forgets where the exception came from",
    category: Category::Correctness,
    severity: Severity::Minor,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        `throw e;` starts the stack trace again at this line, so the log no longer shows what
        failed. A bare `throw;` passes the exception on as it is.",
    flagged_example:
        "
        void Run(Action step) { try { step(); } catch (Exception e) { enabled = false; throw e; } }",
    clean_example: "
        void Run(Action step) { try { step(); } catch (Exception) { enabled = false; throw; } }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, throw: Throw<'a>) -> Option<Fault<'a>> {
    let thrown = throw.exception.filter(|it| it.is(Kind::Name) && throw.is(Kind::Throw))?;
    let handler = throw
        .ancestors()
        .find(|it| it.is_function() || matches!(it.kind(), Kind::Catch | Kind::Finally))?;
    if cx.symbol(thrown) != Symbol::Local(handler)
        || cx.local_uses(handler).iter().any(|it| it.is_written())
    {
        return None;
    }
    let message = format!("`throw {};` replaces the stack trace with this line.", thrown.text());
    let patch = Patch::new(Safety::Review, "Use `throw;`").replace(throw.span(), "throw;");
    Some(Fault::new(throw, message, "Write `throw;`.").with_fix(patch))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;
    use crate::testing::*;

    #[test]
    fn only_the_exception_being_handled_can_be_rethrown() {
        let catching =
            |code| in_method(&format!("try {{ Act(); }} catch (Exception e) {{ {code} }}"));
        fixed(&RULE, Safety::Review, &catching("[|throw e;|]"), &catching("throw;"));
        for code in [
            "e = e.InnerException; throw e;",
            "try { Act(); } catch { throw e; }",
            "Action later = () => { throw e; };",
        ] {
            clean(&RULE, &catching(code));
        }
    }
}
