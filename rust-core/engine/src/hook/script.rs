//! The text of a hook. It names no path, so a team can commit it.

use std::ops::Range;

/// Less its first line, which is for `pre_commit.sh`: that runs the file as it is.
const REVIEW: &str = include_str!("review.sh").split_at("#!/usr/bin/env sh\n".len()).1;
pub(super) const NEW_HOOK: &str = include_str!("new_hook.sh");
pub(super) const RUN_PREVIOUS: &str = include_str!("run_previous.sh");

const FIRST_LINE: &[u8] = b"# >>> linesman";
const LAST_LINE: &[u8] = b"# <<< linesman";
const SHELLS: [&str; 5] = ["sh", "bash", "dash", "ksh", "zsh"];

/// `script` with the review at its start, since it may end anywhere. None unless a shell runs it.
pub(super) fn with_review(script: &[u8], is_for_many_repositories: bool) -> Option<Vec<u8>> {
    let at = start_of_commands(script)?;
    let review = if is_for_many_repositories {
        REVIEW.replace("linesman=$(command -v linesman) || :", "exit 0")
    } else {
        REVIEW.to_owned()
    };
    Some([&script[..at], review.as_bytes(), &script[at..]].concat())
}

/// None if `script` does not run the review.
pub(super) fn without_review(script: &[u8]) -> Option<Vec<u8>> {
    let mut lines = lines(script);
    let (first, _) = lines.find(|(_, line)| line.starts_with(FIRST_LINE))?;
    let (last, _) = lines.find(|(_, line)| line.starts_with(LAST_LINE))?;
    Some([&script[..first.start], &script[last.end..]].concat())
}

/// Git may have changed the line ends of a tracked hook.
pub(super) fn is(script: &[u8], ours: &str) -> bool {
    String::from_utf8_lossy(script).lines().eq(ours.lines())
}

fn start_of_commands(script: &[u8]) -> Option<usize> {
    if script.contains(&0) || script.starts_with("\u{feff}".as_bytes()) {
        return None;
    }
    let mut start = 0;
    for (range, line) in lines(script) {
        let text = String::from_utf8_lossy(line);
        let interpreter = text.strip_prefix("#!").filter(|_| range.start == 0);
        if interpreter.is_some_and(|command| !is_shell(command) || !text.ends_with('\n')) {
            return None;
        }
        // Husky 8 starts the whole script again from this line.
        let restarts = text.starts_with(". ") && text.contains("husky.sh") && text.ends_with('\n');
        if interpreter.is_some() || restarts {
            start = range.end;
        }
    }
    Some(start)
}

fn is_shell(command: &str) -> bool {
    let mut programs = command.split_whitespace().filter_map(|word| word.rsplit('/').next());
    programs.find(|name| !["env", "-S"].contains(name)).is_some_and(|name| SHELLS.contains(&name))
}

fn lines(script: &[u8]) -> impl Iterator<Item = (Range<usize>, &[u8])> {
    script.split_inclusive(|&byte| byte == b'\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len()..*end, line))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_review_goes_before_a_shell_script_s_commands_and_comes_out_without_a_trace() {
        for (head, commands) in [
            (&b"#!/bin/sh\n"[..], &b"exec lint"[..]),
            (b"#! /usr/bin/env bash\r\n", b"# caf\xe9\r\nlint\r\n"),
            (b"#!/usr/bin/env -S bash -eu\n", b""),
            (b"#!/bin/sh\n. \"$(dirname \"$0\")/_/husky.sh\"\n", b"npm test\n"),
            (b"", b"npm test\n"),
        ] {
            let script = [head, commands].concat();
            let changed = with_review(&script, false).unwrap();
            assert_eq!(changed, [head, REVIEW.as_bytes(), commands].concat());
            assert_eq!(without_review(&changed), Some(script));
        }
    }

    #[test]
    fn other_programs_are_not_edited() {
        for script in ["#!/usr/bin/env python3\n", "#!/usr/bin/fish\n", "\x7fELF\0", "#!/bin/sh"] {
            assert_eq!(with_review(script.as_bytes(), false), None, "{script}");
        }
    }
}
