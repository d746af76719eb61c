//! From a request to Unity's arguments.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use linesman_schema::{
    BuildAction, BuildTarget, Error, ErrorCode, Explanation, Result, RunOutcome, TestAction,
    UnityAction, UnityRequest,
};
use linesman_workspace::{WorkingTree, lacks_package, paths};

use crate::artefacts::{self, Product};
use crate::helper;

const TEST_FRAMEWORK: &str = "com.unity.test-framework";

/// One launch of Unity.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    /// Words for the user.
    pub step: String,
    pub arguments: Vec<OsString>,
    pub uses_helper: bool,
    pub runs_tests: bool,
    /// Where the helper builds a player.
    pub output: Option<PathBuf>,
    pub products: Vec<Product>,
}

impl Plan {
    pub(crate) fn new(request: &UnityRequest, root: &Path) -> Result<Self> {
        let plan = match &request.action {
            UnityAction::Compile(compile) => {
                let plan = Self::step("Compiling").with(["-quit"]);
                if compile.player { plan.helped("CompilePlayer") } else { plan }
            }
            UnityAction::Test(test) => Self::test(test)?,
            UnityAction::Build(build) => Self::build(build, &request.directory, root)?,
        };
        let needs_no_graphics = matches!(request.action, UnityAction::Compile(_));
        let flag = (request.no_graphics || needs_no_graphics).then_some("-nographics");
        Ok(plan.with(flag).for_target(&request.action))
    }

    pub(crate) fn clean(action: &UnityAction) -> Self {
        Self::step("Compiling clean")
            .with(["-nographics"])
            .helped("CompileClean")
            .for_target(action)
    }

    /// Only the Test Framework reads `-runTests`. Without it Unity would wait until it is ended.
    pub(crate) fn refusal(&self, root: &Path) -> Option<Explanation> {
        (self.runs_tests && lacks_package(&WorkingTree::new(root), TEST_FRAMEWORK)).then(|| {
            let summary = "The project lacks the Test Framework, so Unity can run no tests in it.";
            let remedy = format!("Add {TEST_FRAMEWORK} in Package Manager.");
            Explanation { remedy: Some(remedy), ..Explanation::new(RunOutcome::NoTests, summary) }
        })
    }

    /// Never with `-quit`, which would end Unity before its first test.
    fn test(test: &TestAction) -> Result<Self> {
        let platform = test.platform.as_str();
        let mut plan = Self::step(&format!("Running {platform} tests"));
        plan = plan.with(["-runTests", "-testPlatform", platform]);
        for (option, items) in [
            ("-testFilter", &test.filters),
            ("-testCategory", &test.categories),
            ("-assemblyNames", &test.assemblies),
        ] {
            if let Some(item) = items.iter().find(|it| it.trim().is_empty() || it.starts_with('-'))
            {
                return Err(bad(format!(
                    "Unity would not read \"{item}\" as a value of {option}."
                ))
                .with_hint("It must not be empty. In a filter, write a leading dash as [-]."));
            } else if !items.is_empty() {
                plan = plan.with([option, &items.join(";")]);
            }
        }
        Ok(Self { runs_tests: true, ..plan })
    }

    fn build(build: &BuildAction, directory: &Path, root: &Path) -> Result<Self> {
        let absolute = |path: &PathBuf| paths::absolute(&directory.join(path));
        let mut plan = Self::step("Building").with(["-quit"]);
        match (&build.method, build.target) {
            (Some(_), _) if build.output.is_some() => {
                return Err(bad("A build method chooses its own output.")
                    .with_hint("Name what it writes with --expect."));
            }
            (Some(method), _) if is_method(method) => plan = plan.with(["-executeMethod", method]),
            (Some(method), _) => {
                return Err(bad(format!("\"{method}\" is not a name like Builder.Release.")));
            }
            (None, Some(target)) => {
                let named = build.output.as_ref().map(absolute).transpose()?;
                let output = named.unwrap_or_else(|| artefacts::default_output(root, target));
                if root.starts_with(&output) || output.starts_with(root.join("Assets")) {
                    return Err(bad("A player cannot be built over the project, or into Assets."));
                }
                plan.products.push(artefacts::player(target, &output));
                plan = Self { output: Some(output), ..plan.helped("Build") };
            }
            (None, None) => return Err(bad("A build needs a target or a method.")),
        }
        for path in &build.expect {
            plan.products.push(vec![absolute(path)?]);
        }
        Ok(plan)
    }

    fn step(step: &str) -> Self {
        Self { step: step.to_owned(), ..Self::default() }
    }

    fn with<'a>(mut self, arguments: impl IntoIterator<Item = &'a str>) -> Self {
        self.arguments.extend(arguments.into_iter().map(OsString::from));
        self
    }

    fn helped(self, command: &str) -> Self {
        let method = format!("{}.Commands.{command}", helper::ASSEMBLY);
        Self { uses_helper: true, ..self.with(["-executeMethod", &method]) }
    }

    fn for_target(self, action: &UnityAction) -> Self {
        let target = match action {
            UnityAction::Compile(compile) => compile.target,
            UnityAction::Build(build) => build.target,
            UnityAction::Test(_) => None,
        };
        self.with(target.map(BuildTarget::as_str).into_iter().flat_map(|it| ["-buildTarget", it]))
    }
}

fn is_method(name: &str) -> bool {
    let is_identifier =
        |part: &str| !part.is_empty() && part.chars().all(|it| it.is_alphanumeric() || it == '_');
    name.contains('.') && name.split('.').all(is_identifier)
}

fn bad(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::BadRequest, message)
}
