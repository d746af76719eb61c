//! What the project's code adds to a failure.

use linesman_schema::ExplainRequest;

use super::*;

const NULL: &str =
    "System.NullReferenceException : Object reference not set to an instance of an object";

fn suspects(explanation: &Explanation) -> Vec<(&str, bool)> {
    explanation.causes[0].suspects.iter().map(|it| (it.place.symbol.as_str(), it.changed)).collect()
}

#[test]
fn failures_at_one_place_share_a_cause_that_names_the_skipped_awake() {
    let trace =
        frame("Bag.Store", "Bag.cs", 15) + &frame("BagChecks.Stores", r"Editor\BagChecks.cs", 16);
    let explanation = game().explain(
        &(wrong_total() + &failed("Stores(1)", NULL, &trace) + &failed("Stores(2)", NULL, &trace)),
    );
    assert_eq!(explanation.summary, "3 of 3 tests failed, with 2 causes.");
    assert_eq!(Vec::from_iter(explanation.failures.iter().map(|it| it.cause)), [1, 0, 0]);
    assert_eq!(at(&explanation.failures[1].product_frame), "Assets/Bag.cs:15 Bag.Store");
    assert_eq!(explanation.causes[0].kind, CauseKind::AwakeNotRun);
    assert!(
        explanation.failures[2].explanation.starts_with("`coins` gets its value in `Bag.Awake`")
    );

    let always = game().with("Assets/Bag.cs", BAG.replace("public class", "[ExecuteAlways] class"));
    assert_eq!(
        always.explain(&failed("Stores(1)", NULL, &trace)).causes[0].kind,
        CauseKind::NullReference
    );
}

#[test]
fn an_inspector_field_is_named_with_the_findings_of_its_method() {
    let explanation = game().explain(&failed("Adds", NULL, &frame("Bag.Open", "Bag.cs", 20)));
    assert!(explanation.causes[0].explanation.contains("Only the Inspector sets `lid`"));
    assert_eq!(
        Vec::from_iter(explanation.causes[0].findings.iter().map(|it| &it.rule)),
        [TAG_RULE]
    );
}

#[test]
fn the_teams_exclusions_say_what_is_not_product_code() {
    let trace = frame("Prices.Of", "Prices.cs", 3) + &frame("Bag.Add", "Bag.cs", 26);
    let game = game().with("linesman.toml", "exclude = ['Prices.cs']");
    assert_eq!(
        at(&game.explain(&failed("Adds", NULL, &trace)).failures[0].product_frame),
        "Assets/Bag.cs:26 Bag.Add"
    );
}

#[test]
fn an_assertion_names_what_the_test_ran_with_changed_methods_first() {
    let game = game().committed();
    let unchanged = game.explain(&wrong_total());
    assert_eq!(unchanged.failures[0].product_frame, None);
    assert_eq!(
        suspects(&unchanged),
        [("Bag.Add", false), ("Prices.Tax", false), ("Prices.Of", false)]
    );

    let game = game.with("Assets/Prices.cs", PRICES.replace("return coin", "return coin + 1"));
    assert_eq!(
        suspects(&game.explain(&wrong_total()))[..2],
        [("Prices.Of", true), ("Bag.Add", false)]
    );

    let (files, changed) = (vec![game.files.at("run.xml")], Some(vec!["Assets/Bag.cs".into()]));
    let request =
        ExplainRequest { files, changed, no_model: true, list_tests: true, ..Default::default() };
    let Response::Explanation(since_green) = ask_engine(Request::Explain(request)) else {
        panic!()
    };
    assert_eq!((suspects(&since_green)[0], since_green.tests.len()), (("Bag.Add", true), 1));
}

#[test]
fn a_changed_collection_is_followed_through_any_number_of_calls() {
    let swarm = "class Swarm { System.Collections.Generic.HashSet<int> ids;\nvoid Tick() {\nforeach (var id in ids) Hit(id); }\n\
        void Hit(int id) => Die(id);\nvoid Die(int id) => ids.Remove(id); }";
    let message = "System.InvalidOperationException : Collection was modified; enumeration";
    let trace = frame("Swarm.Tick", "Swarm.cs", 3);
    let explanation =
        game().with("Assets/Swarm.cs", swarm).explain(&failed("Adds", message, &trace));
    let text = &explanation.causes[0].explanation;
    assert!(text.starts_with("`Remove` in `Swarm.Die` changes `ids`"), "{text}");
}

#[test]
fn common_messages_are_told_apart() {
    for (message, kind) in [
        ("  Expected: 0.3f\n  But was:  0.300000012f", CauseKind::FloatComparison),
        ("Expected log did not appear: [Error] No coins", CauseKind::MissingLog),
        (
            "Unhandled log message: '[Error] No 'coins''. Use UnityEngine.TestTools.LogAssert.Expect",
            CauseKind::UnhandledLog,
        ),
        (
            "UnityEngine.MissingReferenceException : The object of type 'Bag' has been destroyed but you are still trying to access it.",
            CauseKind::DestroyedObject,
        ),
        (
            "SetUp : System.InvalidOperationException : Collection was modified; enumeration",
            CauseKind::CollectionModified,
        ),
        ("Timeout value of 180000 ms was exceeded.", CauseKind::Timeout),
        (
            "  Expected: <System.ArgumentException>\n  But was:  <System.NullReferenceException: x",
            CauseKind::Assertion,
        ),
    ] {
        assert_eq!(
            Game::new().explain(&failed("Adds", message, "")).causes[0].kind,
            kind,
            "{message}"
        );
    }
}

#[test]
fn a_case_with_no_trace_is_placed_by_its_output_or_called_invalid() {
    let explanation = game().explain(
        r#"<test-case fullname="BagChecks.Adds" result="Failed"><failure><message>See below</message></failure>
<output>NullReferenceException: Not set
Bag.Store () (at Assets/Bag.cs:15)</output></test-case>
<test-case fullname="BagChecks.Waits" result="Failed" label="Invalid"><failure><message>No</message></failure></test-case>"#,
    );
    let [logged, invalid] = &explanation.failures[..] else { panic!("{explanation:#?}") };
    let frames = [&logged.product_frame, &logged.product_frame_in_output].map(at);
    assert_eq!(frames, ["", "Assets/Bag.cs:15 Bag.Store"]);
    assert_eq!(explanation.causes[invalid.cause as usize].kind, CauseKind::InvalidTest);
}

#[test]
fn the_text_shows_the_source_and_obeys_no_escape() {
    let case = failed(
        "Stores(1)",
        "System.Exception : No\u{9b}31m coins",
        &frame("Bag.Store", "Bag.cs", 15),
    );
    let run = game().with("run.xml", run_of(&case)).run(&["explain", "run.xml"]);
    assert_eq!(run.code, 0);
    for expected in
        ["--> Assets/Bag.cs:15:9", "15 |         coins.Add(coin);", r"No\u{9b}31m", "TESTS FAILED"]
    {
        assert!(run.stdout.contains(expected), "{}", run.stdout);
    }
}

#[test]
fn related_tests_are_those_that_reach_the_script() {
    let game = game().with("Assets/Lone.cs", "class Lone { }");
    let related = |path: &str| match ask_engine(Request::RelatedTests {
        root: game.files.at(""),
        paths: vec![path.into()],
    }) {
        Response::RelatedTests(related) => {
            Vec::from_iter(related.tests.into_iter().map(|it| (it.name, it.edit_mode)))
        }
        other => panic!("{other:?}"),
    };
    assert_eq!(related("Assets/Prices.cs"), [("BagChecks.Adds".into(), true)]);
    assert_eq!((related("Assets/Bag.cs").len(), related("Assets/Lone.cs").len()), (2, 0));
}

#[test]
fn a_related_test_has_the_mode_of_its_assemblys_platforms() {
    let game = game();
    linesman_runner::testing::copy_sample(&game.files);
    let paths = vec!["Assets/Scripts/PowerUps/PowerUpTimers.cs".into()];
    let Response::RelatedTests(related) =
        ask_engine(Request::RelatedTests { root: game.files.at(""), paths })
    else {
        panic!("another response");
    };
    let is_edit_mode =
        |name| related.tests.iter().find(|it| it.name.ends_with(name)).unwrap().edit_mode;
    assert!(is_edit_mode("PowerUpExpires"));
    assert!(!is_edit_mode("CollectedPickupGrantsItsPowerUpAndVanishes"));
}
