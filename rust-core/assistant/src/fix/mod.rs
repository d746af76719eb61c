//! A fix that proves itself. `machine` holds the stages and their order, and saves after each one,
//! so a job can end anywhere: for a question, a cancel or a kill.

mod check;
mod clue;
mod editable;
mod goal;
mod machine;
mod patch;
mod prompt;
mod proof;
mod recheck;
mod record;
mod risk;
mod scratch;
mod setback;
mod sources;
mod store;
mod tokens;
mod wording;

use std::ffi::OsString;
use std::path::Path;

use linesman_explain::ProjectIndex;
use linesman_profile::{Choice, Profile};
use linesman_runner::{EditorSearch, project_root};
use linesman_schema::protocol::Progress;
use linesman_schema::{
    Cancel, Error, ErrorCode, FixDecision, FixRequest, FixRun, FixState, LatestFix, Result,
    SCHEMA_VERSION,
};
use linesman_workspace::WorkingTree;

use self::goal::Goal;
use self::machine::Machine;
use self::record::{Record, Stage};
pub use self::scratch::Scratch;
use self::store::Store;
use crate::privacy::Privacy;

/// One job's work on a fix.
pub struct Fixer<'a> {
    pub profile: &'a Profile,
    pub cancel: &'a Cancel,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

/// The project and the user's settings as they are now. None of it is saved with a fix.
struct Setting<'a> {
    root: &'a Path,
    scratch: &'a Scratch,
    choice: Choice,
    privacy: Privacy,
    editors: EditorSearch,
    sandbox: Vec<OsString>,
    cancel: &'a Cancel,
}

impl Fixer<'_> {
    pub fn start(&self, request: FixRequest) -> Result<FixRun> {
        let root = &project_root(&request.root)?;
        let scratch = &Scratch::of(root)?;
        let setting = &self.setting(root, scratch)?;
        let store = &Store::claim(scratch)?;
        let without_unity = match request.static_only {
            true => Some("Unity was not run, as you asked.".to_owned()),
            false => match setting.editors.find(root, false) {
                Err(error) if error.code == ErrorCode::NotFound => Some(error.message),
                found => found.map(|_| None)?,
            },
        };
        let index = &ProjectIndex::of(root, self.cancel)?;
        let goal = Goal::find(&request, without_unity.is_none(), index, setting)?;
        let record = Record::new(root, request, goal, without_unity);
        Machine { record, setting, store, progress: self.progress }.run()
    }

    pub fn proceed(&self, folder: &Path, id: &str, decision: &FixDecision) -> Result<FixRun> {
        let root = &project_root(folder)?;
        let scratch = &Scratch::of(root)?;
        let store = &Store::claim(scratch)?;
        let mut record = store.load()?.filter(|it| it.run.id == id).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, "That is not the project's latest fix.")
        })?;
        record.decide(decision)?;
        if record.run.state != FixState::Running {
            store.save(&record)?;
            return Ok(record.run);
        }
        let setting = &self.setting(root, scratch)?;
        Machine { record, setting, store, progress: self.progress }.run()
    }

    fn setting<'a>(&'a self, root: &'a Path, scratch: &'a Scratch) -> Result<Setting<'a>> {
        let choice = self.profile.choice()?.ok_or_else(|| {
            Error::new(ErrorCode::BadSettings, "A fix needs a model, and none is chosen.")
                .with_hint(
                    "See `linesman model set --help`. `linesman review --fix` needs no model.",
                )
        })?;
        let privacy = Privacy::new(root, &linesman_settings::load(&WorkingTree::new(root))?.model)?;
        privacy.check_model(choice.config.is_local())?;
        let copy = scratch.folder().display().to_string();
        let sandbox = self.profile.sandbox()?.into_iter();
        Ok(Setting {
            root,
            scratch,
            choice,
            privacy,
            editors: EditorSearch::new(self.profile.unity()?),
            sandbox: sandbox.map(|word| word.replace("{copy}", &copy).into()).collect(),
            cancel: self.cancel,
        })
    }
}

/// Of the project around `folder`.
pub fn latest(folder: &Path) -> Result<LatestFix> {
    let (record, is_claimed) = Store::peek(&Scratch::of(&project_root(folder)?)?)?;
    let fix = record.map(|mut record| {
        if record.run.state == FixState::Running && !is_claimed {
            record.interrupt();
        }
        record.run
    });
    Ok(LatestFix { schema: SCHEMA_VERSION, fix })
}

/// Why an attempt ends, as against an error, which ends the job.
type Judged<T> = std::result::Result<T, Box<setback::Setback>>;

/// Where the machine goes from a stage.
enum Next {
    To(Stage),
    Fail(Box<setback::Setback>),
    Ask(linesman_schema::FixQuestion),
    End(FixState, String),
}
