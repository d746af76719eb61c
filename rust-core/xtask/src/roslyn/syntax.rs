//! Compares our parser with Roslyn's, on valid scripts and on broken copies of them.

use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};
use linesman_csharp::{Builds, Defines, Limits, Script};
use linesman_schema::{Cancel, LineIndex, decode};
use xshell::Shell;

use super::Roslyn;
use super::mutants::mutant;
use crate::editor::compiler::files_in;

/// The share of Roslyn's syntax errors that must be blockers.
const LEAST_CAUGHT: f64 = 0.95;
/// Larger scripts show no more, and take longer.
const MOST_MUTATED_BYTES: usize = 16 * 1024;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Folders of valid C#. They are only read
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// How many broken copies to make of each script
    #[arg(long, default_value_t = 1)]
    mutants: u64,
}

/// A broken copy, and what we make of it.
struct Sample {
    name: String,
    place: String,
    original: PathBuf,
    is_blocked: bool,
}

pub(crate) fn run(sh: &Shell, options: &Options) -> Result<()> {
    let folders = options.folders.iter().map(path::absolute).collect::<Result<Vec<_>, _>>()?;
    check(sh, &Roslyn::build(sh)?, &folders, options.mutants)
}

pub(super) fn check(
    sh: &Shell,
    roslyn: &Roslyn<'_>,
    folders: &[PathBuf],
    mutants: u64,
) -> Result<()> {
    let scratch = sh.create_temp_dir()?;
    let (mut scripts, mut unparsed, mut samples) = (0, 0, Vec::new());
    for path in folders.iter().map(|it| files_in(it, "cs")).collect::<Result<Vec<_>>>()?.concat() {
        let Ok(text) = decode(&sh.read_binary_file(&path)?).map(|it| it.text) else { continue };
        let Some(script) = parse(&text) else { continue };
        scripts += 1;
        if let Some(error) = script.syntax_errors().first() {
            unparsed += 1;
            let line = LineIndex::new(&text).line_of(error.start);
            println!("not parsed: {}:{line}, {:?}", path.display(), script.certain_mistake());
        } else if text.len() <= MOST_MUTATED_BYTES {
            for mutant in (0..mutants).filter_map(|number| mutant(&text, number)) {
                let name = format!("{}.cs", samples.len());
                sh.write_file(scratch.path().join("all").join(&name), &mutant.text)?;
                let is_blocked =
                    parse(&mutant.text).is_some_and(|it| it.certain_mistake().is_some());
                let place = format!("{}:{}", path.display(), mutant.line);
                samples.push(Sample { name, place, original: path.clone(), is_blocked });
            }
        }
    }
    println!("{scripts} scripts, of which {unparsed} do not parse");
    if !samples.is_empty() {
        judge(sh, roslyn, scratch.path(), &samples)?;
    }
    ensure!(unparsed == 0, "valid C# must parse");
    Ok(())
}

fn parse(text: &str) -> Option<Script> {
    Script::parse(text.into(), &Defines::new(Builds(1)), &Limits::default(), &Cancel::default())
        .ok()
}

fn judge(sh: &Shell, roslyn: &Roslyn<'_>, scratch: &Path, samples: &[Sample]) -> Result<()> {
    let (all, disputed) = (scratch.join("all"), sh.create_dir(scratch.join("disputed"))?);
    let errors = roslyn.parse(&all)?;
    let (broken, parsed): (Vec<_>, Vec<_>) =
        samples.iter().partition(|it| errors.contains_key(&all.join(&it.name)));
    let missed = Vec::from_iter(broken.iter().filter(|it| !it.is_blocked));
    for sample in &missed {
        println!("missed {}: {}", errors[&all.join(&sample.name)][0].code, sample.place);
    }

    // Roslyn's parser leaves some mistakes, such as `a.b;`, to a later stage.
    let blocked = Vec::from_iter(parsed.iter().filter(|it| it.is_blocked));
    for sample in &blocked {
        sh.copy_file(all.join(&sample.name), disputed.join(&sample.name))?;
        sh.copy_file(&sample.original, disputed.join(format!("original-{}", sample.name)))?;
    }
    let errors = roslyn.bind(&disputed)?;
    let of = |name: &str| errors.get(&disputed.join(name)).into_iter().flatten();
    let mut wrong = 0;
    for sample in &blocked {
        let original = format!("original-{}", sample.name);
        match of(&sample.name).find(|new| of(&original).all(|old| old != *new)) {
            Some(error) => println!("confirmed by {}: {}", error.code, sample.place),
            None => {
                wrong += 1;
                println!("wrongly blocked: {}", sample.place);
            }
        }
    }

    let caught = broken.len() - missed.len();
    println!(
        "{} mutants. Roslyn's parser rejects {}, of which {caught} are blockers. Of the others, {} \
         are blockers, {wrong} of them wrongly",
        samples.len(),
        broken.len(),
        blocked.len()
    );
    ensure!(wrong == 0, "valid C# must never be a blocker");
    ensure!(caught as f64 >= LEAST_CAUGHT * broken.len() as f64, "too few mistakes are blockers");
    Ok(())
}
