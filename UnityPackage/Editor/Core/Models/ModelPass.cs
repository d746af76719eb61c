using System;
using System.IO;

namespace Linesman.Core
{
    /// <summary>
    /// The model's turn in a review that the user asked for. It starts when the rules' findings are
    /// in view, and nothing else ever starts one, so automatic reviews send nothing.
    /// </summary>
    internal sealed class ModelPass
    {
        /// <summary>A review of more input tokens than this waits for the user's word.</summary>
        public const int LargeReview = 20_000;

        readonly Session session;
        readonly Action finished;
        readonly Consent consent;
        Stage stage;
        Review terms;
        Job estimate;
        Review sent;
        string modelName = "";
        Error error;

        public ModelPass(Session session, Action finished)
        {
            (this.session, this.finished) = (session, finished);
            consent = new Consent(session, Send, Fail);
        }

        enum Stage { Idle, Planned, Estimating, Offered, SeekingConsent, Sent, Failed }

        /// <summary>The review with the model's findings, or null until there is one.</summary>
        public Review Result => sent?.Report == null ? null : sent;

        /// <summary>What the pass is doing or waiting for, or null.</summary>
        public Placeholder Banner => stage switch
        {
            Stage.Estimating => new Placeholder("Model", "Working out the cost.", Stop),
            Stage.Offered => Offer(estimate.Response.Estimate),
            Stage.SeekingConsent => consent.Notice ?? new Placeholder("Model", "Reading your preferences.", Stop),
            Stage.Sent when Result == null =>
                new Placeholder($"Asking {modelName}", sent.Job.Progress?.ToString() ?? "Starting", Stop),
            Stage.Sent => Shortfall(Result.Report.Model),
            Stage.Failed => new Placeholder("No review by the model", error.ToString(), Retry, Settings),
            _ => null,
        };

        Command Stop => new Command("Skip the model", Cancel);
        Command Retry => new Command("Try again", Estimate, session.ModelSwitch.IsOn);
        Command Settings => new Command("Preferences", session.Host.OpenPreferences);
        string Root => session.Host.ProjectRoot;

        /// <summary>Drops the last pass, and plans one for this review if the switch is on. Null plans none.</summary>
        public void Plan(Review review)
        {
            Reset();
            terms = review;
            if (review != null && session.ModelSwitch.IsOn) stage = Stage.Planned;
        }

        public void StartIfPlanned()
        {
            if (stage == Stage.Planned) Estimate();
        }

        /// <summary>Keeps findings that have arrived.</summary>
        public void Cancel()
        {
            if (Result == null) Reset();
            session.NotifyChanged();
        }

        // Every stage before sending is free, so the next domain goes through them again.
        public void Save(BinaryWriter writer)
        {
            writer.WriteOptional(stage == Stage.Idle ? null : terms, review => review.WriteTerms(writer));
            writer.WriteOptional(sent, review => review.Write(writer));
            writer.Write(modelName);
            writer.WriteOptional(error, writer.WriteError);
        }

        public void Restore(BinaryReader reader)
        {
            terms = reader.ReadOptional(() => Review.ReadTerms(reader));
            sent = reader.ReadOptional(() => Review.Read(reader, session.Jobs, Answered));
            modelName = reader.ReadString();
            error = reader.ReadOptional(reader.ReadError);
            if (sent != null) stage = Stage.Sent;
            else if (terms != null) stage = error == null ? Stage.Planned : Stage.Failed;
        }

        void Reset()
        {
            estimate?.Release();
            sent?.Job.Release();
            consent.Drop();
            (stage, estimate, sent, error) = (Stage.Idle, null, null, null);
        }

        void Estimate()
        {
            Reset();
            estimate = session.Jobs.Ask(terms.ToRequest(Root, Root, session.ModelSwitch.Use).AsEstimate(), job =>
            {
                if (job.Error != null) Fail(job.Error);
                else if (job.Response.Estimate.InputTokens > LargeReview) Enter(Stage.Offered);
                else Proceed();
            });
            Enter(Stage.Estimating);
        }

        void Proceed()
        {
            consent.Seek();
            Enter(Stage.SeekingConsent);
        }

        void Send(Destination destination)
        {
            if (destination == null)
            {
                Fail(session.Preferences.NoModelError);
                return;
            }
            modelName = destination.Model;
            sent = terms.Again();
            sent.Job = session.Jobs.Start(sent.ToRequest(Root, Root, session.ModelSwitch.Use), Answered);
            Enter(Stage.Sent);
        }

        void Answered(Job job)
        {
            if (job.Error != null) Fail(job.Error);
            else finished();
        }

        void Fail(Error cause)
        {
            Reset();
            error = cause;
            Enter(Stage.Failed);
        }

        void Enter(Stage next)
        {
            stage = next;
            session.NotifyChanged();
        }

        Placeholder Offer(Estimate cost) => new Placeholder(
            "A large review",
            $"{cost.Model} would get about {Wording.Tokens(cost.InputTokens)} in "
            + $"{Wording.Count(cost.Requests, "request")}. Replies and the check of each finding come on top, "
            + $"up to your budget of {Wording.Tokens(cost.TokenBudget)}.",
            new Command("Ask the model", Proceed),
            Stop);

        Placeholder Shortfall(ModelReport model)
        {
            const string detail = "The reasons are in the details. The rules' findings are complete.";
            return model.Status switch
            {
                ModelReport.Failed => new Placeholder("The model gave no review", detail, Retry, Settings),
                ModelReport.Partial => new Placeholder("The model's review has gaps", detail, Retry),
                _ => null,
            };
        }
    }
}
