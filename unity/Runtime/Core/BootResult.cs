using System;
using System.Collections.Generic;
using System.Collections.ObjectModel;

namespace GameDataValidation
{
    public sealed class BootResult
    {
        internal readonly Dictionary<string, string> CheckedTexts = new Dictionary<string, string>(StringComparer.Ordinal);

        internal BootResult() { }

        public bool CanBoot => Screen == null;

        /// <summary>False on a platform that cannot start a process. The game may boot there, but has no Texts.</summary>
        public bool IsSupported { get; internal set; } = true;

        /// <summary>The fatal-config text, at most 80 columns by 40 lines; null if the game may boot.</summary>
        public string Screen { get; internal set; }

        public string DebugLine { get; internal set; } = "data not checked";
        public IReadOnlyList<string> Log { get; internal set; } = new string[0];
        public long? ConfigVersion { get; internal set; }
        public string DataHash { get; internal set; }
        public IReadOnlyList<string> Overrides { get; internal set; } = new string[0];
        public IEnumerable<string> FileNames => CheckedTexts.Keys;

        /// <summary>
        /// Each file's name, with the finished text that was validated: overrides, mods and parents are applied.
        /// It throws unless <see cref="CanBoot"/>, so that a game which forgot to ask loads nothing.
        /// </summary>
        public IReadOnlyDictionary<string, string> Texts
        {
            get
            {
                if (!IsSupported)
                    throw new InvalidOperationException(
                        "This platform cannot run the validator. Load the files that `gamedata build` wrote.");
                if (!CanBoot)
                    throw new InvalidOperationException("The game's data did not pass validation.");
                return new ReadOnlyDictionary<string, string>(CheckedTexts);
            }
        }

        /// <summary>One of the <see cref="Texts"/>.</summary>
        public string TextOf(string name)
        {
            if (!Texts.TryGetValue(name, out string text))
                throw new KeyNotFoundException(name + " is not one of the validated files.");
            return text;
        }
    }
}
