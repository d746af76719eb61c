//! Cold and warm reviews of a project's scripts, beside a bare parse.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use linesman_schema::Report;
use linesman_schema::protocol::{Request, ReviewRequest};
use serde::Deserialize;
use xshell::cmd;

use super::{Bench, Times, copy, semgrep};
use crate::c_client::Host;
use crate::cargo::Profile;

const EDITED_BYTES: usize = 5_000;
/// Scripts of one size differ in cost, and one takes little time.
const EDITS_PER_RUN: usize = 5;

/// What the `bare_parse` example prints.
#[derive(Deserialize)]
struct BareParse {
    scripts: usize,
    bytes: usize,
    seconds: f64,
}

pub(super) fn run(bench: &Bench<'_>, project: &Path, script_name: &str) -> Result<()> {
    let copy = copy::scripts_only(bench.sh, project)?;
    let (root, bare_parse) = (copy.path(), bench.example("bare_parse"));
    let parse = || -> Result<BareParse> {
        Ok(serde_json::from_str(&cmd!(bench.sh, "{bare_parse} {root}").read()?)?)
    };
    // Untimed, so that every timed run finds the programs in the system's own cache.
    let BareParse { scripts, bytes, .. } = parse()?;
    let report = bench.review(root, &[], &mut Times::default())?;
    let script = find_script(&report, script_name)?;

    // Taking turns spreads a change in the machine's load over all of them.
    let [mut bare, mut cold, mut named, mut again] = <[Times; 4]>::default();
    for _ in 0..bench.runs {
        bare.seconds.push(parse()?.seconds);
        bench.cold_review(root, &mut cold)?;
        bench.review(&script, &[], &mut named)?;
        bench.review(root, &[], &mut again)?;
    }
    let edited = cfg!(unix).then(|| edits_through_the_abi(bench, &report)).transpose()?;

    let (megabytes, stats) = (bytes as f64 / 1e6, &report.stats);
    println!(
        "\n{scripts} scripts parsed ({megabytes:.1} MB), {} reviewed ({} lines)",
        stats.scripts, stats.lines
    );
    bare.print("Bare parallel parse", "");
    let remarks = [cold.against(&bare, "the bare parse", 2.0), cold.memory(300.0)];
    cold.print("Cold review", &remarks.join("; "));
    let of_cold = |times: &Times, target| times.against(&cold, "the cold review", target);
    again.print("Whole project again", &of_cold(&again, 0.1));
    named.print(&format!("{script_name}, warm"), &of_cold(&named, 0.05));
    if let Some(edited) = edited {
        edited.print("An edit, through the C ABI", &of_cold(&edited, 0.01));
    }
    match semgrep::measure(bench.sh, root)? {
        Some(it) => it.print("semgrep, three rules", &cold.against(&it, "is ours of it", 0.1)),
        None => println!("semgrep is not on PATH, and was not measured"),
    }
    Ok(())
}

/// Each is saved and then reviewed, by a library that has reviewed the project before.
fn edits_through_the_abi(bench: &Bench<'_>, report: &Report) -> Result<Times> {
    let mut host = Host::start(bench.sh, Profile::Release)?;
    let mut review = |paths| {
        let directory = report.root.clone().into();
        let request = ReviewRequest { directory, paths, ..Default::default() };
        let event = host.run(&Request::Review(request))?;
        ensure!(event.starts_with("{\"done\""), "the review ended with {event}");
        Ok(())
    };
    let mut scripts = copy::editable_scripts(bench.sh, report);
    scripts.sort_by_key(|(_, text)| text.len().abs_diff(EDITED_BYTES));
    review(Vec::new())?;
    let mut times = Times::default();
    for (path, edited) in scripts.into_iter().take(bench.runs * EDITS_PER_RUN) {
        bench.sh.write_file(&path, edited)?;
        let started = Instant::now();
        review(vec![path])?;
        times.seconds.push(started.elapsed().as_secs_f64());
    }
    Ok(times)
}

fn find_script(report: &Report, name: &str) -> Result<PathBuf> {
    let path = report.reviewed.iter().find(|path| Path::new(path).ends_with(name));
    let path =
        path.with_context(|| format!("no script is called {name}: name one with --script"))?;
    Ok(Path::new(&report.root).join(path))
}
