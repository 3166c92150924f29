/// <summary>Picks the data files as gamedata does, and parses them.</summary>
internal sealed class DataFiles
{
    // What editors, Unity and Windows leave beside the data.
    static readonly Regex NeverData = new Regex(
        @"(^|/)(\.|~\$)|(\.meta|~|\.tmp|(^|/)((eh)?thumbs\.db|desktop\.ini))(/|$)",
        RegexOptions.IgnoreCase | RegexOptions.CultureInvariant);

    readonly DataParser parser;
    readonly Dictionary<string, string> texts = new Dictionary<string, string>();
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

    /// <summary>The names that match a regular expression, in order. No later glob will get them.</summary>
    public List<string> Pick(string pattern)
    {
        var names = candidates.FindAll(new Regex(pattern).IsMatch);
        names.Sort(StringComparer.Ordinal);
        candidates = candidates.Except(names).ToList();
        return names;
    }

    public DataValue Parse(string name)
    {
        if (texts.TryGetValue(name, out var text) && text != null) return parser.Parse(name, text);
        throw new DataException(DataJson.Plain(name), "there is no file with this path in the data folder");
    }
}
