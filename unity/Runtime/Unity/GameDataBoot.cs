using System.IO;
using UnityEngine;

namespace GameData
{
    /// <summary>Validates the data before any scene loads. Read files through <c>GameDataBoot.Result.TextOf</c>.</summary>
    public static class GameDataBoot
    {
        const string OverridesFolder = "Driftlands/data-overrides";

        public static BootResult Result { get; private set; }

        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        static void Validate()
        {
            var options = new BootOptions
            {
                Executable = Executable(),
                DataFolder = Path.Combine(Application.streamingAssetsPath, "data"),
                OverridesFolder = Path.Combine(Application.persistentDataPath, OverridesFolder),
            };
            options.SetFact("fixedDeltaTime", Time.fixedDeltaTime);
            Result = Launcher.Run(options);
            foreach (string line in Result.Log)
                Debug.LogWarning(line);
            Debug.Log(Result.DebugLine);
            if (!Result.CanBoot)
                Debug.LogError(Result.Screen);
        }

        // Game objects cannot be made as early as SubsystemRegistration.
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.BeforeSceneLoad)]
        static void HaltOnErrors()
        {
            if (!Result.CanBoot)
                FatalScreen.Show(Result.Screen);
        }

        /// <summary>Beside Assets in the Editor, beside the player on Windows and Linux, and inside the app on macOS.</summary>
        static string Executable()
        {
            bool isMacPlayer = Application.platform == RuntimePlatform.OSXPlayer;
            string home = Path.Combine(Application.dataPath, isMacPlayer ? "Resources" : "..");
            return Path.Combine(home, "gamedata-boot", Path.DirectorySeparatorChar == '\\' ? "gamedata-boot.exe" : "gamedata-boot");
        }
    }
}
