using System;
using System.Threading;
using NUnit.Framework;
using StandIn;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    /// <summary>The Editor in a real domain of its own, while the library and its threads live on.</summary>
    internal sealed class RemoteEditor : MarshalByRefObject
    {
        /// <summary>Loads a domain, uses it and unloads it.</summary>
        public static EditorMemory Visit(EditorMemory memory, Action<RemoteEditor> use, string name = "Unity Child Domain")
        {
            var domain = AppDomain.CreateDomain(name, null, Repository.Build, null, false);
            try
            {
                var type = typeof(RemoteEditor);
                var editor = (RemoteEditor)domain.CreateInstanceAndUnwrap(type.Assembly.FullName, type.FullName);
                editor.Begin(memory);
                use(editor);
                return editor.End();
            }
            finally
            {
                AppDomain.Unload(domain);
            }
        }

        public override object InitializeLifetimeService() => null;

        public void Begin(EditorMemory memory)
        {
            // Mono runs a module's initializer in the first domain only.
            SharedLibrary.Locate();
            Load(memory);
        }

        public EditorMemory End() => Unity.Unload();

        public void FixEnemy()
        {
            Review("Assets/Enemy.cs");
            Click("Apply fix");
        }

        public void KeepReviewing(bool restart, int ticks)
        {
            if (!restart) Assert.That(Page, Is.StringStarting("Reviewing Assets"));
            for (var i = 0; i < ticks; i++)
            {
                Unity.Tick();
                Thread.Sleep(1);
            }
            if (restart) StartReview("Assets");
        }

        /// <summary>Gives the window's banners, and the badge of Assets if there are none.</summary>
        public string OpenWindow()
        {
            Unity.ChooseMenuItem(WindowItem);
            Settle();
            return Banners.Length > 0 ? string.Join("\n", Banners) : Badge("Assets");
        }

        public string SettledTally()
        {
            Settle();
            return Tally;
        }

        public string UndoAndQuit()
        {
            Settle();
            Click("Undo");
            var tally = Tally;
            Unity.Quit();
            return tally;
        }

        /// <summary>Leaves the second review running.</summary>
        public string ReviewAndRepeat()
        {
            Review("Assets");
            var tally = Tally;
            StartReview("Assets");
            return tally;
        }

        public void Quit()
        {
            Settle();
            Unity.Quit();
        }
    }
}
