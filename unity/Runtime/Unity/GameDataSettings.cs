using System;
using System.Collections.Generic;
using System.IO;
using UnityEngine;

namespace GameDataValidation
{
    /// <summary>Where a game keeps its data, and what it tells the validator. Its asset goes in a Resources folder.</summary>
    [CreateAssetMenu(fileName = AssetName, menuName = "Game Data Settings")]
    public class GameDataSettings : ScriptableObject
    {
        internal const string AssetName = "GameDataSettings";
        internal const string TimestepFact = "fixedDeltaTime";

        [Serializable]
        public sealed class Fact
        {
            public string name = "";

            [Tooltip("JSON, except that a string needs no quotes.")]
            public string value = "";
        }

        [Tooltip("The game's data, from StreamingAssets.")]
        public string dataFolder = "data";

        [Tooltip("Whether files in the overrides folder replace the shipped ones.")]
        public bool allowOverrides = true;

        [Tooltip("From Application.persistentDataPath, such as MyGame/data-overrides. The folder need not exist.")]
        public string overridesFolder = "";

        [Tooltip("Without .exe. From the folder that holds Assets or the player; on macOS, from the app's Contents/Resources.")]
        public string executable = "gamedata-boot/gamedata-boot";

        [Tooltip("Gives Time.fixedDeltaTime as the fact fixedDeltaTime. Untick it if the contract does not declare that fact.")]
        public bool passFixedDeltaTime = true;

        [Tooltip("Further facts, each of which the contract must declare.")]
        public List<Fact> facts = new List<Fact>();

        /// <summary>A subclass can set facts, mods or paths that only code knows. It runs before any scene loads.</summary>
        protected virtual void Configure(BootOptions options) { }

        internal BootOptions ToOptions()
        {
            var options = new BootOptions
            {
                Executable = ExecutablePath(),
                DataFolder = Under(Application.streamingAssetsPath, dataFolder),
            };
            if (allowOverrides && !string.IsNullOrWhiteSpace(overridesFolder))
                options.OverridesFolder = Under(Application.persistentDataPath, overridesFolder);
            if (passFixedDeltaTime)
                options.SetFact(TimestepFact, Time.fixedDeltaTime);
            foreach (var fact in facts)
                options.SetFact(fact.name.Trim(), fact.value);
            Configure(options);
            return options;
        }

        string ExecutablePath()
        {
            bool isMacPlayer = Application.platform == RuntimePlatform.OSXPlayer;
            string path = Under(Path.Combine(Application.dataPath, isMacPlayer ? "Resources" : ".."), executable);
            if (path.EndsWith(".exe", StringComparison.OrdinalIgnoreCase))
                path = Path.ChangeExtension(path, null);
            return Path.DirectorySeparatorChar == '\\' ? path + ".exe" : path;
        }

        /// <summary>One asset serves every platform, so a path that was typed on Windows must work on the others.</summary>
        static string Under(string folder, string setting) => Path.Combine(folder, setting.Trim().Replace('\\', '/'));
    }
}
