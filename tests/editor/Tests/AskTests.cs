using System;
using System.Linq;
using NUnit.Framework;
using UnityEngine;
using UnityEngine.UIElements;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    /// <summary>The Ask box, and a finding's Ask button.</summary>
    internal sealed class AskTests : ModelTest
    {
        const string Coroutine = "why does my coroutine stop?";

        static string Answer => Window.One("ask__lines").Text().Split(new[] { "\nHow this answer" }, StringSplitOptions.None)[0];

        [Test]
        public void AnAnswerComesAfterTheNoticeWithItsToolCallsAndTokens()
        {
            Server.Reply = _ => Server.Requests.Count == 1
                ? ModelServer.Call("read_file", $"{{\"path\":\"{Enemy}\"}}")
                : ModelServer.Say("Its <b>owner</b> is off.\n```csharp\nif (on)\n    Go();\n```");
            SwitchModelOn();
            Ask(Coroutine);
            Reload();
            Settle();
            Assert.That(Window.One("ask__status").Text(), Is.StringStarting("Before anything is sent"));
            Assert.That(Server.Requests, Is.Empty);

            Click("Send code");
            Reload();
            Settle();
            Assert.That(Answer, Is.StringStarting("Its <b>owner</b> is off."));
            Assert.That(Window.One("ask__lines").All("code-line").Last().Code(), Is.EqualTo("    Go();"));
            var trace = Details("How this answer was made");
            Assert.That(trace, Has.Some.StringStarting("tool read_file"));
            Assert.That(trace.Last(), Is.EqualTo("tiny: 2 requests, 2,400 tokens in, 60 tokens out"));
            Assert.That(Server.Requests, Has.Count.EqualTo(2));
        }

        [Test]
        public void AFindingsQuestionGoesWithItsScript()
        {
            Review(Enemy);
            SwitchModelOn();
            Card.Click("Ask");
            Click("Send code");
            Assert.That(Server.Requests.Single(), Is.StringContaining("at line 9").And.StringContaining("SetActive"));
            Assert.That(Answer, Is.EqualTo("Hello."));
        }

        [TestCase(true)]
        [TestCase(false)]
        public void TheScriptInViewGoesAlongOnlyIfTicked(bool isTicked)
        {
            Review(Enemy);
            SwitchModelOn();
            Window.Switch("Ask", true);
            Window.Switch("About", isTicked);
            Ask(Coroutine);
            Click("Send code");
            Assert.That(Server.Requests.Single().Contains("SetActive(true)"), Is.EqualTo(isTicked));
        }

        [Test]
        public void WithTheModelOffASnippetIsReviewedByTheRules()
        {
            Choose(Server);
            OpenTab("Review");
            Window.Switch("Ask", true);
            Window.Type("question", Scripts.Tags("Door", 1));
            Reload();
            Window.Field("question").Send(new KeyDownEvent { keyCode = KeyCode.Return, actionKey = true });
            Settle();
            Assert.That(Answer, Is.StringContaining("Line 7 (minor)").And.StringContaining("Improved code"));
            Click("Copy code");
            Assert.That(GUIUtility.systemCopyBuffer, Is.StringContaining("CompareTag"));
            Assert.That(Server.Requests, Is.Empty);
        }

        [Test]
        public void AQuestionOffTheSubjectCostsNoRequest()
        {
            SwitchModelOn();
            Ask("现在几点？");
            Click("Send code");
            Assert.That(Answer, Is.Not.Empty);
            Assert.That(Server.Requests, Is.Empty);
        }

        [Test]
        public void DecliningTheNoticeLeavesASnippetToTheRules()
        {
            SwitchModelOn();
            Ask(Scripts.Tags("Door", 1));
            Click("Use rules only");
            Assert.That(Answer, Is.StringContaining("Line 7 (minor)"));
            Assert.That(Server.Requests, Is.Empty);
        }

        [Test]
        public void AQuestionCanBeStopped()
        {
            SwitchModelOn();
            Ask(Coroutine);
            Server.Open.Reset();
            Window.Button("Send code").Click();
            RunUntil(() => Server.Requests.Any());
            Click("Stop");
            Assert.That(Window.All("ask__status"), Is.Empty);
        }

        static void Ask(string text)
        {
            Window.Switch("Ask", true);
            Window.Type("question", text);
            Click("Submit");
        }
    }
}
