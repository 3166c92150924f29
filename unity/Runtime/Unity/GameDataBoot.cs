using System;
using System.Linq;
using UnityEngine;

namespace GameDataValidation
{
    /// <summary>Validates the data before any scene loads. Load the files from <c>GameDataBoot.Result.Texts</c>.</summary>
    public static class GameDataBoot
    {
        const string InSettings = "In Unity, select the asset " + GameDataSettings.AssetName + ". ";

#if UNITY_EDITOR || UNITY_STANDALONE
        static bool CanStartProcess => true;
#else
        static bool CanStartProcess => false;
#endif

        public static BootResult Result { get; private set; }

        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        static void Validate()
        {
            if (!CanStartProcess)
            {
                Result = new BootResult { IsSupported = false };
                return;
            }
            try
            {
                Result = Run(Resources.Load<GameDataSettings>(GameDataSettings.AssetName));
            }
            catch (Exception error) // as from a game's own Configure
            {
                Debug.LogException(error);
                Result = FailureScreen.For(
                    $"The settings could not be applied. {error.GetType().Name}: {error.Message}",
                    "The log says where this happened.");
            }
            foreach (string line in Result.Log)
                Log(LogType.Warning, line);
            Log(LogType.Log, Result.DebugLine);
            if (!Result.CanBoot)
                Log(LogType.Error, Result.Screen);
        }

        // Game objects cannot be made as early as SubsystemRegistration.
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.BeforeSceneLoad)]
        static void HaltOnErrors()
        {
            if (!Result.CanBoot)
                FatalScreen.Show(Result.Screen);
        }

        /// <summary>It guesses no overrides folder, because a wrong guess would ignore the overrides without a word.</summary>
        static BootResult Run(GameDataSettings settings)
        {
            if (settings == null)
                return FailureScreen.For(
                    $"No Resources folder has the asset {GameDataSettings.AssetName}.",
                    "In Unity, select a folder named Resources, choose Assets > Create > Game Data Settings, " +
                    "keep the asset's name, and fill in Overrides Folder.");
            var options = settings.ToOptions();
            if (options.OverridesFolder != null)
                Log(LogType.Log, "Data overrides are read from " + FailureScreen.Plain(options.OverridesFolder));
            else if (settings.allowOverrides)
                return FailureScreen.For(
                    "The settings allow overrides, but name no folder for them.",
                    InSettings + "Fill in Overrides Folder, or untick Allow Overrides.");
            return WithAdviceOnFacts(Launcher.Run(options));
        }

        /// <summary>The validator knows that it was given a fact in vain, but not where that is set.</summary>
        static BootResult WithAdviceOnFacts(BootResult result)
        {
            string cause = result.CanBoot ? "" : result.Log.FirstOrDefault() ?? "";
            if (!cause.StartsWith("the contract ", StringComparison.Ordinal) || !cause.Contains(" declares no fact "))
                return result;
            bool isTimestep = cause.Contains($" declares no fact '{GameDataSettings.TimestepFact}'");
            string remedy = InSettings + (isTimestep ? "Untick Pass Fixed Delta Time." : "Correct its Facts.");
            result.Screen = FailureScreen.For(cause, remedy).Screen;
            return result;
        }

        /// <summary>Tools read these lines back from the player log, so they get no prefix and no stack trace.</summary>
        static void Log(LogType type, string line) => Debug.LogFormat(type, LogOption.NoStacktrace, null, "{0}", line);
    }
}
