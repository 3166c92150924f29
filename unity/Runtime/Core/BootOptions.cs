using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;

namespace GameDataValidation
{
    public sealed class BootOptions
    {
        public string Executable;
        public string DataFolder;

        /// <summary>Optional, and need not exist.</summary>
        public string OverridesFolder;

        /// <summary>In load order. Each must exist.</summary>
        public readonly List<string> ModFolders = new List<string>();

        /// <summary>Optional: without it, the validator uses the contract that it was bundled with.</summary>
        public string ContractFolder;

        /// <summary>Generous, because a virus scanner may inspect the whole bundle on its first run.</summary>
        public TimeSpan Timeout = TimeSpan.FromSeconds(30);

        readonly SortedDictionary<string, string> facts = new SortedDictionary<string, string>(StringComparer.Ordinal);

        public void SetFact(string name, double value) =>
            facts[name] = value.ToString("R", CultureInfo.InvariantCulture);

        /// <summary>The value is JSON, except that a string needs no quotes.</summary>
        public void SetFact(string name, string value) => facts[name] = value;

        internal List<string> Arguments()
        {
            var arguments = new List<string> { Path.GetFullPath(DataFolder) };
            if (!string.IsNullOrEmpty(OverridesFolder))
                arguments.Add("--overrides=" + Path.GetFullPath(OverridesFolder));
            foreach (string mod in ModFolders)
                arguments.Add("--mod=" + Path.GetFullPath(mod));
            if (!string.IsNullOrEmpty(ContractFolder))
                arguments.Add("--contract=" + Path.GetFullPath(ContractFolder));
            foreach (var fact in facts)
                arguments.Add("--fact=" + fact.Key + "=" + fact.Value);
            return arguments;
        }
    }
}
