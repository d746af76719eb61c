//! What the library's members do that matters to calls, threads and frames.

use linesman_csharp::Name;
use rustc_hash::FxHashMap;

use super::{Api, Facts, lines_with_facts, syntax};

bitflags::bitflags! {
    /// The table writes each in lower case: `@main_thread`. A type's hold for all its members.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u64 {
        /// The engine refuses it on other threads.
        const MAIN_THREAD = 1;
        /// It works on any thread and on a destroyed object, whatever holds for its type.
        const ANY_THREAD = 1 << 1;
        /// It runs the delegate that it is given while it works, on the same thread.
        const RUNS_NOW = 1 << 2;
        /// It runs the delegate that it is given on a worker thread.
        const RUNS_ON_WORKER = 1 << 3;
        /// An event that is raised on every frame.
        const RUNS_EVERY_FRAME = 1 << 4;
        /// It runs the method that `methodName` names.
        const CALLS_BY_NAME = 1 << 5;
        /// The code that awaits it goes on on a worker thread.
        const RESUMES_ON_WORKER = 1 << 6;
        /// Awaited or yielded, it lasts one frame.
        const WAITS_FRAME = 1 << 7;
        /// Awaited or yielded, it lasts one physics step.
        const WAITS_STEP = 1 << 8;
        /// Awaited, it lasts as long as it is told to.
        const WAITS_TIME = 1 << 9;
        /// True only in the frame in which a button changes.
        const INPUT_EDGE = 1 << 10;
        /// It throws while the Input Manager is switched off.
        const LEGACY_INPUT = 1 << 11;
        /// It tells the time or counts frames.
        const CLOCK = 1 << 12;
        /// True for a running component in the usual course of a game.
        const USUALLY_TRUE = 1 << 13;
        /// False in a release player.
        const DEVELOPMENT = 1 << 14;
        /// It tells platforms apart.
        const PLATFORM = 1 << 15;
        /// Release players leave out its calls, with their arguments.
        const STRIPPED = 1 << 16;
        /// It writes its message to the log.
        const LOGS = 1 << 17;
        /// It reports that something went wrong.
        const REPORTS_ERROR = 1 << 18;
        /// It replaces the scene or ends the game, unless it is told to add a scene.
        const ENDS_SCENE = 1 << 19;
        /// It goes through the loaded objects.
        const SEARCHES_SCENE = 1 << 20;
        /// It waits for the disk.
        const DISK = 1 << 21;
        /// It changes the file or folder that its first argument names.
        const WRITES_FILE = 1 << 22;
        /// It goes through the game's assets.
        const LOADS_ASSET = 1 << 23;
        /// It makes a GameObject or a component.
        const CREATES_OBJECT = 1 << 24;
        /// It searches metadata for a type, a member or an attribute.
        const FINDS_MEMBER = 1 << 25;
        /// It calls, reads or writes a member by reflection.
        const USES_MEMBER = 1 << 26;
        /// It returns a new copy of an array each time.
        const COPIES_ARRAY = 1 << 27;
        /// Likewise, of one that often has thousands of items.
        const COPIES_LONG_ARRAY = 1 << 28;
        /// It makes a collection or an enumerator.
        const ALLOCATES = 1 << 29;
        /// It makes a string.
        const BUILDS_STRING = 1 << 30;
        /// It needs a second thread, which a Web player lacks.
        const NEEDS_THREADS = 1 << 31;
        /// It opens sockets, which a Web player cannot.
        const NEEDS_SOCKETS = 1 << 32;
    }
}

impl Api {
    /// For each name, all the traits that some member or type of that name has.
    pub(crate) fn traits_by_name(&self) -> &FxHashMap<Name, Traits> {
        self.traits_by_name.get_or_init(|| {
            let mut by_name = FxHashMap::<Name, Traits>::default();
            for (ty, &(of_type, lines)) in self.types.iter().zip(&self.details) {
                let (owner, inherited) = (&ty.declaration.name, of_type.traits);
                let lines: Vec<_> = if inherited.is_empty() {
                    lines_with_facts(lines).collect()
                } else {
                    *by_name.entry(owner.clone()).or_default() |= inherited;
                    lines.lines().collect()
                };
                for (text, facts) in lines.into_iter().map(syntax::split_facts) {
                    let traits = inherited | Facts::parse(facts).unwrap_or_default().traits;
                    if let Some(member) =
                        (!traits.is_empty()).then(|| syntax::member(text)).flatten()
                    {
                        let name = if member.name == ".ctor" { owner.clone() } else { member.name };
                        *by_name.entry(name).or_default() |= traits;
                    }
                }
            }
            by_name
        })
    }
}
