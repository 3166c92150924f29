/// <summary>Picks the data files as gamedata does, and parses them.</summary>
internal sealed class DataFiles
{
    // What editors, Unity and Windows leave beside the data.
    static readonly Regex NeverData = new Regex(
        @"(^|/)(\.|~\$)|(\.meta|~|\.tmp|(^|/)((eh)?thumbs\.db|desktop\.ini))(/|$)",
        RegexOptions.IgnoreCase | RegexOptions.CultureInvariant);

    readonly DataParser parser;
    readonly Dictionary<string, string> texts = new Dictionary<string, string>();
    readonly Dictionary<string, List<string>> namesByGlob = new Dictionary<string, List<string>>();
    readonly HashSet<string> picked = new HashSet<string>();
    List<string> candidates;  // the names that a glob may still pick

    public DataFiles(IEnumerable<KeyValuePair<string, string>> textsByFileName, DataParser parser)
    {
        if (textsByFileName == null) throw new ArgumentNullException(nameof(textsByFileName));
        this.parser = parser;
        foreach (var file in textsByFileName)
        {
            var name = file.Key.Replace('\\', '/');
            if (texts.ContainsKey(name)) throw new DataException(DataJson.Plain(name), "two files have this name");
            texts.Add(name, file.Value);
        }
        candidates = texts.Keys.Where(name => !NeverData.IsMatch(name)).ToList();
    }

    /// <summary>Globs will pick only the files that the manifest lists.</summary>
    public void UseManifest(string name, params string[] stepsToItsList)
    {
        var list = Parse(name);
        foreach (var step in stepsToItsList)
        {
            list = list.IsList ? list.Required(int.Parse(step, CultureInfo.InvariantCulture)) : list.Required(step);
        }
        candidates = list.AsList(item => item.AsString()).Concat(new[] { name }).Distinct().ToList();
    }

    /// <summary>Globs will not pick the files that match this.</summary>
    public void Skip(string pattern) => candidates.RemoveAll(RegexFor(pattern).IsMatch);

    /// <summary>Each file goes to the first glob that picks it.</summary>
    public void Pick(string glob)
    {
        var names = candidates.FindAll(RegexFor(glob).IsMatch);
        names.Sort(StringComparer.Ordinal);
        namesByGlob.Add(glob, names);
        picked.UnionWith(names);
        candidates = candidates.Except(names).ToList();
    }

    public bool IsRequired(string name) => !picked.Contains(name);

    /// <summary>The file with this name, or those that this glob has picked.</summary>
    public IEnumerable<DataValue> Matching(string pattern) =>
        namesByGlob.TryGetValue(pattern, out var names) ? names.Select(Parse) : new[] { Parse(pattern) };

    DataValue Parse(string name)
    {
        if (texts.TryGetValue(name, out var text) && text != null) return parser.Parse(name, text);
        throw new DataException(DataJson.Plain(name), "there is no file with this path in the data folder");
    }

    static Regex RegexFor(string glob)
    {
        var parts = Regex.Split(glob, @"(\*\*/|\*\*|\*|\?|\[[^\]/]+\])");
        var translated = parts.Select((part, index) => index % 2 == 0 ? Regex.Escape(part) : RegexForWildcard(part));
        return new Regex(@"\A" + string.Concat(translated) + @"\z", RegexOptions.Singleline);
    }

    static string RegexForWildcard(string wildcard)
    {
        const string secondHalf = @"(?>[\uDC00-\uDFFF]?)";  // of a character beyond U+FFFF
        if (wildcard == "**/") return "(?:[^/]+/)*";
        if (wildcard == "**") return ".*";
        if (wildcard == "*") return "[^/]*";
        if (wildcard == "?") return "[^/]" + secondHalf;
        var letters = Regex.Replace(wildcard.Substring(1, wildcard.Length - 2), @"[\\\[^]", @"\$0");
        var isNegated = letters.Length > 1 && letters[0] == '!';
        return (isNegated ? "(?!/)[^" + letters.Substring(1) : "[" + letters) + "]" + secondHalf;
    }
}
